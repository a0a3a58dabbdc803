import click
from django.conf import settings

from games.people.first_account import first_account_path
from slamopolis import children, database, server


@click.command()
@click.option("--demo", is_flag=True, help="Add a public league of simulated games.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
def command(demo: bool, host: str, port: int) -> None:
    """Serve the site and, without REDIS_URL, its Celery worker too."""
    server.require_free(host, port)
    database.prepare()
    address = settings.SITE_URL or f"http://{host}:{port}"
    click.echo(f"Slamopolis is at {address}/", err=True)
    if path := first_account_path():
        click.echo(f"Create the first account at {address}{path}", err=True)
    if not settings.REDIS_URL:
        children.keep_worker_running()
    server.run(host, port)
