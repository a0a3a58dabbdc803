"""Writing a whole league out, into a folder or as a zip."""
