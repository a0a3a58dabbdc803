"""Erasing a person from a league, which reaches into every feature."""
