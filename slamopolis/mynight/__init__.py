"""My night: one player's page, which draws on every feature, and what the organiser sees of their pass."""
