import click

from games.engine.chances import fitting
from games.engine.chances.model import NAMES, features
from slamopolis.commands.progress import progress


@click.command()
@click.option("--games", default=4000, show_default=True, type=click.IntRange(50, 20_000))
@click.option("--seed", default="1", show_default=True)
def command(games: int, seed: str) -> None:
    """Fit the model of winning chances to simulated games, and score it on as many others.

    The weights go to standard output, in the form of games/engine/chances/weights.py.
    """
    training, unseen = (
        fitting.samples(progress(fitting.simulated_games(games, f"{seed} {use}"), f"Simulating games to {use}", games))
        for use in ("fit", "score")
    )
    models = {"model": features, "lead and progress only": fitting.lead_and_progress}
    weights = {name: fitting.fit(known, training) for name, known in models.items()}
    for name, known in models.items():
        brier, error = fitting.score(known, weights[name], unseen)
        click.echo(f"{name}: Brier score {brier:.4f}, calibration error {error:.4f}", err=True)
    named = {name: round(weight, 5) for name, weight in zip(NAMES, weights["model"], strict=True)}
    click.echo(f'"""Written by `slamopolis fit-chances`."""\n\nFITTED = {named}')
