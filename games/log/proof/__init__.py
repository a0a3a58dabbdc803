"""Signs logs and verifies them. `keys` and `stored` need Django; the rest runs with no database or data folder."""
