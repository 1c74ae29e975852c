"""The loss as a solid: its shape, its cuts, and where to stand."""
