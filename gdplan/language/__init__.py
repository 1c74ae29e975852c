"""Words, symbols and numerals."""
