"""What the flat plots hold: rows, curves and bars."""
