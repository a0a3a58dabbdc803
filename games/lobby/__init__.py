"""The pages that lead to everything else: the leagues, a league, its games and a new game."""
