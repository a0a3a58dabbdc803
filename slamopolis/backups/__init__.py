"""Backups of the embedded installation: the file, the rolling set that `serve` keeps, and the owner's page."""
