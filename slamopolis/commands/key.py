import click

from games.store.log.keys import listed_keys, replace_key


@click.command()
@click.option("--replace", is_flag=True, help="Destroy the key and make a new one. The old fingerprint stays listed.")
def command(replace: bool) -> None:
    """Print the fingerprint of the key that signs logs and receipts, then those of the keys that it replaced."""
    if replace:
        replace_key()
    for key in listed_keys():
        click.echo(f"{key.fingerprint} {f'replaced {key.replaced_at:%Y-%m-%d}' if key.replaced_at else 'in use'}")
