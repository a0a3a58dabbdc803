"""A form for every kind of move, for the set-up, and for confirming."""
