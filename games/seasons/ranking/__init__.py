"""The arithmetic of a season’s table. No Django here: pages, the API and Swiss pairing all get it from this."""
