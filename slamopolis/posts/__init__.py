"""Results and recaps, posted to a club's chat or a webhook through Apprise."""
