"""What every feature needs and none owns. It knows nothing of leagues or games."""
