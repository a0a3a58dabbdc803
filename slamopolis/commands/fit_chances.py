from functools import partial

import click

from games.engine.chances import fitting, sample_games
from games.engine.chances.features import NAMES
from games.engine.chances.model import chances
from slamopolis.commands.progress import progress


@click.command()
@click.option("--games", default=12_000, show_default=True, type=click.IntRange(50, 20_000))
@click.option("--seed", default="1", show_default=True)
def command(games: int, seed: str) -> None:
    """Fit the model of winning chances to simulated games, and score it on a quarter as many others.

    The weights go to standard output, in the form of games/engine/chances/weights.py.
    """

    def simulated(count: int, use: str) -> list[sample_games.Game]:
        played = sample_games.games(list(sample_games.FITTED_TO.values()), count, f"{seed} {use}")
        return list(progress(played, f"Simulating games to {use}", count))

    training, unseen = simulated(games, "fit"), simulated(games // 4, "score")
    weights = fitting.fit_model(fitting.samples(training))
    models: dict[str, fitting.Model] = {
        "model": partial(chances, weights=weights),
        "lead and progress only": fitting.fit_rival(fitting.samples(training)),
    }
    for name, model in models.items():
        for stage, (brier, error) in fitting.score(model, fitting.samples(unseen)).items():
            click.echo(f"{name}, {stage}: Brier score {brier:.4f}, calibration error {error:.4f}", err=True)
    lines = "".join(f'    "{name}": {weight:.5f},\n' for name, weight in zip(NAMES, weights, strict=True))
    click.echo(f'"""Written by `slamopolis fit-chances`."""\n\nFITTED = {{\n{lines}}}')
