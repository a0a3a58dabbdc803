"""Players confirm a result, and take home a signed receipt for it."""
