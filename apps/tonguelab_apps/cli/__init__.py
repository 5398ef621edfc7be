"""The `tonguelab` command. Each command imports what it needs itself, to keep `--help` instant."""

import sys

import typer

from tonguelab.errors import TongueLabError
from tonguelab_apps.cli import modelling, studio, transfer, users

app = typer.Typer(
    help="Label tongue photos, train on them and study the results. A research tool.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(studio.serve)
app.command("import")(transfer.import_)
app.command()(transfer.export)
app.command()(modelling.train)
app.command()(modelling.predict)
app.command()(modelling.evaluate)
app.add_typer(users.app, name="users")
app.command()(studio.sample)


def main() -> None:
    try:
        app()
    except (TongueLabError, OSError) as error:
        sys.exit(f"Error: {error}")
