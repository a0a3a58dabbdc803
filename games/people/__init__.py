"""Accounts, and who belongs to which league."""
