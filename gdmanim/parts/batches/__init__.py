"""The pictures of stochastic descent."""
