"""Writing PowerPoint decks, and refreshing a lecturer's own."""
