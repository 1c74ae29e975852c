"""What pictures hold, in the parameters' and the data's own units."""
