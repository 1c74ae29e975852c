"""What a race of optimisers shows beside its paths."""
