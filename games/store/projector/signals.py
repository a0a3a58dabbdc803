from django.dispatch import Signal

# Sent inside the transaction that finishes, reopens, corrects, voids or imports games, with `league` and `games`
# (their primary keys). A receiver queues its work in that transaction.
results_changed = Signal()

# Sent with `league`, likewise, when players are merged or unmerged or the league's time zone changes.
league_changed = Signal()

# Sent with `game` and `caller`, likewise, when the latest entry sets a phone's line aside for a referee to choose.
referee_asked = Signal()

# Sent with `game`, when a player would play on. A receiver answers whether the game's clock has run out.
time_asked = Signal()
