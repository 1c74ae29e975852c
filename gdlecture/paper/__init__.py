"""Typesetting for paper."""
