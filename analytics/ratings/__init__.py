"""Ratings, with the luck factor fitted to each league. No Django here."""
