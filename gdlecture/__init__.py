"""Lecture videos about gradient descent, from your own data and hyperparameters."""
