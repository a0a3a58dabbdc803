"""Editing recorded moves and deciding the later ones again, for scorekeepers and referees alike."""
