"""Each player's chance of winning from a table, by a model fitted to simulated games. No Django here."""
