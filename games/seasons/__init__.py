"""Seasons: entries, draws, fixtures and standings."""
