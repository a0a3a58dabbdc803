"""Reading records, logs and exported leagues into a league: all of it, or nothing."""
