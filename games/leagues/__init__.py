"""Accounts, leagues, roles and players: ordinary tables that the log refers to by id."""
