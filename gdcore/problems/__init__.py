"""Objectives together with what can be found out about them: fits of data, and formulas."""
