"""What a room full of phones needs: scoring links, live pages, the clock and the rules."""
