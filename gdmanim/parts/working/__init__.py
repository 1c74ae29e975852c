"""Calculations that are worked through line by line."""
