"""The four sheets, as people save them."""
