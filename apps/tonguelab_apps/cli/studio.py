"""Commands that start the studio and make the sample project."""

from pathlib import Path
from typing import Annotated

import typer

from tonguelab.errors import TongueLabError


def serve(
    project: Annotated[Path, typer.Argument(help="Created if it does not exist.")] = Path(
        "tonguelab-project"
    ),
    port: Annotated[int, typer.Option(min=1, max=65535)] = 7860,
    host: Annotated[str, typer.Option(help="Any but loopback needs accounts.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A further name under which the studio is reached.")
    ] = None,
) -> None:
    """Serve the studio: photos, editor, training, demo and dashboard."""
    import socket

    import uvicorn

    from tonguelab.project import Project
    from tonguelab_apps.server.guard import is_loopback
    from tonguelab_apps.server.studio import Studio

    names = [*(allow_host or []), *([] if is_loopback(host) else [host, socket.gethostname()])]
    shared = not all(map(is_loopback, names))
    studio = Studio(Project(project, create=True), always_log_in=shared)
    if shared and not studio.accounts.exist():
        raise TongueLabError(
            "Other computers could reach this studio, so it needs accounts. Make the first with: "
            f"tonguelab users add {project} NAME --role admin"
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise TongueLabError(f"Cannot serve on {host}, port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    from tonguelab_apps.server.app import create_app

    studio.project.refresh()
    app = create_app(studio, host_names=names)
    address = f"[{host}]" if ":" in host else host
    typer.echo(f"TongueLab serves {studio.project.path} at http://{address}:{port}/")
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])


def sample(
    project: Annotated[Path, typer.Argument(help="A new folder.")] = Path("tonguelab-sample"),
    count: Annotated[int, typer.Option(min=1, help="The number of photos.")] = 24,
) -> None:
    """Make a project of rendered tongues to try things on."""
    from tonguelab.sample import create_sample_project

    made = create_sample_project(project, count=count)
    typer.echo(f"{made.path} holds {made.catalog.count()} rendered tongues.")
    typer.echo(f"Open it with: tonguelab serve {project}")
