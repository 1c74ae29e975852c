"""The loop, and the record that it leaves."""
