"""What needs each account and each pass, on a page, in the API and by mail."""
