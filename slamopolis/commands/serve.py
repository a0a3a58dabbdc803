import click
from django.conf import settings

from games.people.first_account import first_account_path
from games.scoring import runtime
from slamopolis import children, database, lan, server
from slamopolis.backups import rolling
from slamopolis.demo import add_demo


@click.command()
@click.option("--demo", is_flag=True, help="Add a public league of simulated games.")
@click.option("--lan", "open_to_lan", is_flag=True, help="Let phones on the same network in, and print a QR code.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
def command(demo: bool, open_to_lan: bool, host: str, port: int) -> None:
    """Serve the site and, without REDIS_URL, its Celery worker too."""
    listening = lan.listening(host, port, open_to_lan)
    server.require_free(listening.bind, port)
    database.prepare()
    address = listening.local_url
    greeting = [f"Slamopolis is at {address}/"]
    if demo and (league := add_demo()).simulated and not league.archived:
        greeting.append(f"The demo league, of simulated games, is at {address}{league.get_absolute_url()}")
    if listening.phone_urls and (open_to_lan or not settings.SITE_URL):
        greeting.append(lan.phone_instructions(listening.phone_urls))
    if not settings.SITE_URL:
        listening.on_change(lambda: click.echo(lan.news_of(listening), err=True))
    if not runtime.is_fetched(settings.PYODIDE_DIR):
        greeting.append(
            "Scoring needs a connection. To score without one, install npm and run `slamopolis fetch-engine`."
        )
    if path := first_account_path():
        greeting.append(f"Create the first account at {address}{path}")
    rolling.start()
    if not settings.REDIS_URL:
        children.keep_worker_running()
    server.run(listening, "\n".join(greeting))
