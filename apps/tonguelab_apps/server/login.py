"""Logging in and out."""

import threading
import time
from collections import deque
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from tonguelab.errors import NotAllowed
from tonguelab.team.accounts import LOGIN_SECONDS
from tonguelab_apps.server.rendering import render
from tonguelab_apps.server.studio import CurrentStudio
from tonguelab_apps.text import text

WINDOW_SECONDS = 300
TRIES_PER_NAME = 5
TRIES_PER_ADDRESS = 30  # a clinic may sit behind one address

router = APIRouter()


class LoginLimiter:
    """Counts a try before the password is checked, so that parallel guesses count too."""

    def __init__(self) -> None:
        self._tries: deque[tuple[float, str, str]] = deque()
        self._lock = threading.Lock()

    def admit(self, name: str, address: str) -> bool:
        now = time.monotonic()
        with self._lock:
            while self._tries and self._tries[0][0] < now - WINDOW_SECONDS:
                self._tries.popleft()
            if (
                sum(tried == name for _, tried, _ in self._tries) >= TRIES_PER_NAME
                or sum(origin == address for _, _, origin in self._tries) >= TRIES_PER_ADDRESS
            ):
                return False
            self._tries.append((now, name, address))
            return True

    def forgive(self, name: str) -> None:
        with self._lock:
            self._tries = deque(entry for entry in self._tries if entry[1] != name)


@router.get("/login")
def login_page(request: Request, studio: CurrentStudio) -> Response:
    if studio.person(request.cookies):
        return RedirectResponse("/", 303)
    return HTMLResponse(render("login.html"))


@router.post("/login")
def log_in(
    request: Request,
    studio: CurrentStudio,
    name: Annotated[str, Form()],
    password: Annotated[str, Form()],
) -> Response:
    limiter, account = request.app.state.login_limiter, name.strip().casefold()
    if not limiter.admit(account, request.client.host if request.client else ""):
        page = render("login.html", name=name, error=text("login.too_many"))
        return HTMLResponse(page, 429, {"Retry-After": str(WINDOW_SECONDS)})
    try:
        token = studio.accounts.log_in(name, password)
    except NotAllowed as error:
        return HTMLResponse(render("login.html", name=name, error=str(error)), 401)
    limiter.forgive(account)
    response = RedirectResponse("/", 303)
    secure = request.url.scheme == "https"
    response.set_cookie(studio.login_cookie, token, LOGIN_SECONDS, httponly=True, secure=secure)
    return response


@router.get("/logout")
def log_out(request: Request, studio: CurrentStudio) -> Response:
    studio.accounts.log_out(request.cookies.get(studio.login_cookie, ""))
    # The next person at this computer must not find photos in the browser's cache.
    response = RedirectResponse("/login", 303, {"Clear-Site-Data": '"cache"'})
    response.delete_cookie(studio.login_cookie)
    return response
