"""Simulated slams and players, built on the rules alone. The same seed always gives the same games."""
