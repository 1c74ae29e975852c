"""Objectives together with what can be found out about them: a line fit, and a formula."""
