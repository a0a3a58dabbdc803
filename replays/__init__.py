"""Looking back at a game: replay, disputes, rulings, receipts and the audit."""
