"""The API calls for seasons, fixtures and results."""
