"""The statistics as API calls, read by the same functions as the pages."""
