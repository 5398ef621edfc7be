"""`tonguelab users`: the accounts of a project."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tonguelab.team.people import Role

if TYPE_CHECKING:
    from tonguelab.team.accounts import Accounts

app = typer.Typer(help="Manage the accounts of a project.", no_args_is_help=True)


@app.command()
def add(project: Path, name: str, role: Annotated[Role, typer.Option()] = "annotator") -> None:
    """Make an account. The password is asked for, or read from standard input."""
    _accounts(project, create=True).add(name, role=role, password=_ask_password())
    typer.echo(f"Added {name} as {role}. Everyone must now log in to this project.")


@app.command("list")
def list_people(project: Path) -> None:
    """Show the accounts and their roles."""
    for person in _accounts(project).people():
        typer.echo(f"{person.name}\t{person.role}")


@app.command()
def remove(project: Path, name: str) -> None:
    """End an account. Its labels and history stay."""
    _accounts(project).remove(name)


@app.command()
def role(project: Path, name: str, role: Role) -> None:
    """Change an account's role."""
    _accounts(project).set_role(name, role)


@app.command()
def password(project: Path, name: str) -> None:
    """Set a new password, and end the account's logins."""
    _accounts(project).set_password(name, _ask_password())


def _accounts(project: Path, *, create: bool = False) -> "Accounts":
    from tonguelab.project import Project
    from tonguelab.team.accounts import Accounts

    return Accounts(Project(project, create=create))


def _ask_password() -> str:
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    return sys.stdin.readline().rstrip("\r\n")
