"""Each player's chance of winning from a table."""
