"""The game itself: pure functions over a table, with no Django, I/O, clock or random numbers."""
