"""Fonts, sample data, ready lessons and the script. Installed as `gdlecture_assets`."""
