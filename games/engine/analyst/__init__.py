"""Weighs decisions by playing them out: a player, hints, and the review of a game. See docs/analyst.md."""
