"""Who may see and do what. Every page and API call gets its league, game and caller from here."""
