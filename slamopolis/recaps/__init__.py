"""The recap of a day of play: a page, a sheet, text for a chat and a picture."""
