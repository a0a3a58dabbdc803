"""Stored games: the log's tables, the projections made from them, and the one service that writes both."""
