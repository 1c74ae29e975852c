"""Words, formulas and numbers, set on the screen."""
