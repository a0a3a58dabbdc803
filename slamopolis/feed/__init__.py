"""A league's changes in order, for programs that follow it."""
