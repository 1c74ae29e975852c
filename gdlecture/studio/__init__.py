"""The studio: a local page on which a lesson is changed, seen at once and rendered. It works in the current folder."""
