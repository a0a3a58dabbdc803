"""The one way into the log. Pages, the API, imports and rulings all write through here."""
