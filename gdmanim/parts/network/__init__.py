"""A network's diagram, and what the scenes lay over it."""
