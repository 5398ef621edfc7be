"""The one check that every page, route, file and websocket passes."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tonguelab_apps.server.studio import Studio
from tonguelab_apps.text import text

MAX_REQUEST_BYTES = 256 * 2**20
MAX_UPLOAD_BYTES = 8 * 2**30  # one file on its way into a project, streamed to disk

_REVIEWERS_ONLY = ("dashboard", "train")  # the dashboard would also unblind a second annotator
_PROTECTIONS = {
    # Whatever a library's page would like to fetch, the browser talks to this server alone.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:;"
    " frame-ancestors 'self'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, *, studio: Studio, host_names: Collection[str]) -> None:
        self._app = app
        self._studio = studio
        self._host_names = {"localhost", "127.0.0.1", "::1", *map(str.lower, host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PROTECTIONS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(HTTPConnection(scope))
        if refusal is None:
            await self._app(scope, receive, send_protected)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await refusal(scope, receive, send_protected)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        path, headers = connection.scope["path"], connection.headers
        if not self._is_our_host(connection):
            return _error(400, "common.foreign_host")
        if "origin" in headers and headers["origin"].partition("://")[2] != headers["host"]:
            return _error(403, "common.foreign_origin")
        if "transfer-encoding" in headers:  # a body of unknown length would dodge the limit
            return _error(411, "common.length_needed")
        limit = MAX_UPLOAD_BYTES if path.startswith("/api/uploads/") else MAX_REQUEST_BYTES
        if int(headers.get("content-length", 0)) > (limit := 4096 if path == "/login" else limit):
            return _error(413, "common.too_large", megabytes=limit // 2**20)
        if path == "/login":
            return None
        person = self._studio.person(connection.cookies)
        if person is None:
            if "text/html" in headers.get("accept", ""):
                return RedirectResponse("/login", 303)
            return _error(401, "common.login_needed")
        if path.lstrip("/").partition("/")[0] in _REVIEWERS_ONLY:
            return None if person.is_at_least("reviewer") else _error(403, "common.reviewers_only")
        return None

    def _is_our_host(self, connection: HTTPConnection) -> bool:
        """A foreign name means that some website has pointed its own name at this server."""
        try:
            host = urlsplit(f"//{connection.headers.get('host', '')}").hostname
        except ValueError:
            return False
        return host in self._host_names or host == connection.scope["server"][0]


def _error(status: int, key: str, **values: object) -> Response:
    return JSONResponse({"error": text(key, **values)}, status)
