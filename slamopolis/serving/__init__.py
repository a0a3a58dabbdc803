"""The parts of `slamopolis.asgi`: where each request runs, and news for the pages that follow something."""
