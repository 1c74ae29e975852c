"""What is descended: models with their losses, and formulas."""
