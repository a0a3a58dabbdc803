"""Corrections that a game's players agree among themselves, with no referee."""
