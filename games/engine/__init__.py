"""The game itself: rules, bots, the log's format and what the table shows. It needs no Django and does no I/O."""
