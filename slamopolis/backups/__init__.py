"""Backups of an installation: the file, the rolling set that `serve` keeps, and the owner's page."""
