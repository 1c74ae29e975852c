"""The pictures of the opening and closing cards."""
