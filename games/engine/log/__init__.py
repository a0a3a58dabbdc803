"""A game's log: its entries, the line of moves that they leave, and the verification of logs and receipts."""
