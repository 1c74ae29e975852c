"""Video, subtitle and picture files."""
