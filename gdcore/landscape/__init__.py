"""A loss seen along two directions."""
