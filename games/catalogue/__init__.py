"""A league's Kaps, its players' tubes, and what a game knows of them. None of it is in the log."""
