"""The `gdlecture` command."""
