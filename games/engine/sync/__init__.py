"""A phone's copy of a game, which is scored with no connection and merged with the server's afterwards."""
