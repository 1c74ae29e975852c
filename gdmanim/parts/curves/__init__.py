"""The loss over a parameter, and over the steps."""
