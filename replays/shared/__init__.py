"""What the other parts of `replays` have in common."""
