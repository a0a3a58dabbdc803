"""Stepping through a game, move by move."""
