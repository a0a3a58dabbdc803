"""A game's whole log, verified, with what deserves a look."""
