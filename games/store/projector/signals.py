from django.dispatch import Signal

# Sent inside the transaction that finishes, reopens, corrects, voids or imports games, with `league` and `games`
# (their primary keys). A receiver queues its work in that transaction.
# `played` is true when play has ended or begun again.
results_changed = Signal()

# Sent with `league`, likewise, when players are merged or unmerged or the league's time zone changes.
league_changed = Signal()

# Sent with `game` and `caller`, likewise, when the latest entry sets a phone's line aside for a referee to choose.
referee_asked = Signal()

# Sent with `game`, when a player would play on. A receiver answers whether the game's clock has run out.
time_asked = Signal()

# Sent with `game`, `entry` and the status that it `was` in, likewise, for any entry but one of ordinary play.
game_changed = Signal()

# Sent with `league`, the ids of the new `games` by status, and whether they were `imported`, likewise.
games_stored = Signal()

# Sent with `league` and the ids that its `games` had, likewise, when an import is undone.
games_withdrawn = Signal()
