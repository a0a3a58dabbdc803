"""Disputes: a claim about a move or a result, and what the parties say about it."""
