"""Reads the stored statistics, for pages, downloads, the API and the command line alike."""
