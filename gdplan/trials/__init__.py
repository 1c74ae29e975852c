"""The further descents that scenes compare, and what is true of them."""
