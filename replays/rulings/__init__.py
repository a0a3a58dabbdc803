"""A referee's rulings: drafting one, previewing it, writing it, and comparing before with after."""
