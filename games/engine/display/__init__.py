"""What a table looks like, and what may be tapped next."""
