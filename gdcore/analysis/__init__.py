"""What can be found out about a problem, and about a descent on it."""
