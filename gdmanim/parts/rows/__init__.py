"""The rows of the data, and the fits through them."""
