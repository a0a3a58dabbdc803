"""Simulated results sheets."""

from datetime import date, timedelta
from itertools import groupby
from random import Random

NIGHTS = 260
GAMES_A_SHEET = 50_000


def results_sheet(games, players, seed):
    """Five years of weekly nights. A twentieth of the games are on the first."""
    rng, rows = Random(seed), ["game,date,player,score"]
    for game in range(games):
        day = date(2021, 1, 4) + timedelta(weeks=game * NIGHTS // games if game >= games // 20 else 0)
        for player in rng.sample(range(players), rng.choice([2, 2, 2, 3, 4])):
            rows.append(f"{game},{day},Simulated {player} Player,{rng.randrange(40)}")
    return "\n".join(rows)


def import_results(installation, games, players, seed):
    heading, *rows = results_sheet(games, players, seed).splitlines()
    for part, some in groupby(rows, lambda row: int(row.partition(",")[0]) // GAMES_A_SHEET):
        (installation.folder / f"{part}.csv").write_text("\n".join([heading, *some]), encoding="utf-8")
        installation.run("import", "club", f"{part}.csv", "--create")
