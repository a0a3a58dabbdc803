"""The drawn table, the scorekeeper's entry page, and the practice table."""
