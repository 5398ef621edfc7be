"""The whole studio as one ASGI application."""

import shutil
import sqlite3
from collections.abc import Collection

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from tonguelab.errors import EditConflict, NotAllowed, NotFound, TongueLabError, describe_invalid
from tonguelab_apps import dashboard, demo
from tonguelab_apps.annotate import page as annotate
from tonguelab_apps.server import login, pages, settings_routes, train_routes, transfer_routes
from tonguelab_apps.server.guard import Guard
from tonguelab_apps.server.rendering import STATIC
from tonguelab_apps.server.studio import Studio

_STATUSES: dict[type, int] = {NotAllowed: 403, NotFound: 404, EditConflict: 409}


class _Scripts(StaticFiles):
    """Browsers ask again each time, or they would mix old and new modules after an upgrade."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


def create_app(studio: Studio, *, host_names: Collection[str] = ()) -> FastAPI:
    """`host_names` are the names, besides its own address, under which the server is reached."""
    app = FastAPI(openapi_url=None)
    app.state.studio = studio
    app.state.login_limiter = login.LoginLimiter()
    app.state.tasks = {}
    shutil.rmtree(transfer_routes.transfers_folder(studio.project), ignore_errors=True)

    for part in (login, pages, settings_routes, train_routes, transfer_routes):
        app.include_router(part.router)
    app.mount("/static", _Scripts(directory=STATIC))
    annotate.mount(app)
    demo.mount(app)
    dashboard.mount(app)

    for kind in (
        TongueLabError,
        RequestValidationError,
        OverflowError,
        OSError,
        sqlite3.OperationalError,
    ):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, studio=studio, host_names=host_names)
    return app


async def _explain(_request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        return JSONResponse({"error": describe_invalid(error.errors())}, 422)
    if isinstance(error, OSError | sqlite3.OperationalError):  # a full disk, for one
        return JSONResponse({"error": getattr(error, "strerror", None) or str(error)}, 507)
    return JSONResponse({"error": str(error)}, _STATUSES.get(type(error), 422))
