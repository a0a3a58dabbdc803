import click
from django.conf import settings
from django.db import connection
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from games.people.first_account import first_account_path
from slamopolis import children, database

THREADS = 4


@click.command()
@click.option("--demo", is_flag=True, help="Add a public league of simulated games.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
def command(demo: bool, host: str, port: int) -> None:
    """Serve the site and, without REDIS_URL, its Celery worker too."""
    database.prepare()
    address = settings.SITE_URL or f"http://{host}:{port}"
    click.echo(f"Slamopolis is at {address}/", err=True)
    if path := first_account_path():
        click.echo(f"Create the first account at {address}{path}", err=True)
    connection.close()
    if not settings.REDIS_URL:
        children.keep_worker_running()
    Granian(
        "slamopolis.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        blocking_threads=THREADS,
        log_level=LogLevels.error,
    ).serve()
