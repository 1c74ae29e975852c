"""The contour map, and what is drawn on it."""
