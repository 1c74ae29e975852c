"""A linear model's arithmetic."""
