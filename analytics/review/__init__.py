"""Where each game was lost, what was better and how much was luck, and the habits that this shows."""
