"""The pages for seasons, fixtures and results."""
