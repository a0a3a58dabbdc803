"""Who plays whom. No Django here: players are any hashable values, best first."""
