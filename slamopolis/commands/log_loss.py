from collections.abc import Iterable
from math import log
from statistics import fmean

import click

from analytics.pipeline.rating import results
from analytics.ratings.ladder import Places
from analytics.ratings.log_loss import SYSTEMS, log_losses, simulated_results
from analytics.ratings.progress import distinct
from slamopolis.commands.stats import bring_up_to_date
from slamopolis.commands.support import BadInput
from slamopolis.database import league_named

SPREADS = (0, 0.25, 0.5, 1, 2)
SIZES = ((12, 300), (40, 1000))
SEEDS = 10


@click.command()
@click.argument("slug", metavar="[LEAGUE]", required=False)
@click.option("--simulated", is_flag=True, help="Score simulated leagues, from all luck to mostly skill.")
def command(slug: str | None, simulated: bool) -> None:
    """Predict each pair's order before each of LEAGUE's games, and print each system's log loss. Lower is better.

    Tied pairs are left out. For a results sheet, first: slamopolis import LEAGUE SHEET --create
    """
    if bool(slug) == simulated:
        raise BadInput("Give either a league or --simulated.")
    click.echo("\t".join(["Results", "Pairs", *SYSTEMS, "Coin toss"]))
    if slug:
        league = league_named(slug)
        bring_up_to_date(league)
        _score(slug, [(distinct(places) for *_, places in results(league.pk).iterator())])
        return
    for players, games in SIZES:
        for spread in SPREADS:
            leagues = [simulated_results(seed, games, players, spread) for seed in range(SEEDS)]
            _score(f"Simulated: {players} players, {games:,} games, skill {spread:g} × luck", leagues)


def _score(label: str, leagues: Iterable[Iterable[Places]]) -> None:
    scores = [log_losses(games) for games in leagues]
    if not (pairs := sum(count for _, count in scores)):
        raise BadInput("There is no finished game in which anyone finished ahead of anyone else.")
    means = [*(fmean(losses[name] for losses, _ in scores) for name in SYSTEMS), log(2)]
    click.echo("\t".join([label, f"{pairs:,}", *(f"{mean:.4f}" for mean in means)]))
