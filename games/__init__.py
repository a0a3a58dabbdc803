"""Recording games: the rules, the log, the one service that writes to it, and the pages and API on top."""
