"""What leaves the site: embeds, calendars, link previews, and the grants that open them in a private league."""
