"""One module per scene: its plan, and the function that makes it from a run."""
