"""The append-only store and its hash chain."""
