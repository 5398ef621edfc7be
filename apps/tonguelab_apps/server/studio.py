"""What one running server holds, and what one visitor sees of it."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, params

from tonguelab.errors import NotAllowed
from tonguelab.files import content_hash
from tonguelab.project import Photo, Project
from tonguelab.team.accounts import Accounts
from tonguelab.team.desk import Desk
from tonguelab.team.people import SOLE_USER, Person, Role
from tonguelab_apps.text import text

SAMPLE = "sample"


@dataclass(frozen=True, kw_only=True)
class Visit:
    person: Person
    project: Project
    in_sample: bool

    @property
    def desk(self) -> Desk:
        return Desk(self.project, self.person)


class Studio:
    def __init__(self, project: Project, *, always_log_in: bool = False) -> None:
        self.project = project
        self.accounts = Accounts(project)
        # Once there are accounts, removing the last one must not throw the doors open.
        self._needs_login = always_log_in
        self._sample: Project | None = None
        self._making_sample = threading.Lock()
        # Browsers share cookies between the ports of a host, so each project names its own.
        self.key = content_hash(bytes(project.path))[:12]
        self.login_cookie = f"tonguelab_login_{self.key}"
        self.project_cookie = f"tonguelab_project_{self.key}"

    def person(self, cookies: Mapping[str, str]) -> Person | None:
        self._needs_login = self._needs_login or self.accounts.exist()
        if not self._needs_login:
            return SOLE_USER
        return self.accounts.logged_in(cookies.get(self.login_cookie, ""))

    def visit(self, cookies: Mapping[str, str], *, project: str | None = None) -> Visit:
        """A page that is open pins `project`, so that a switch in another tab cannot reach it."""
        person = self.person(cookies)
        if person is None:
            raise NotAllowed(text("common.login_needed"))
        in_sample = (project or cookies.get(self.project_cookie)) == SAMPLE
        shown = self.sample() if in_sample else self.project
        return Visit(person=person, project=shown, in_sample=in_sample)

    def sample(self) -> Project:
        """A project of its own, so that rendered tongues never mix with real ones."""
        with self._making_sample:
            if self._sample is None:
                from tonguelab.sample import create_sample_project

                self._sample = create_sample_project(self.project.path / "sample-project")
            return self._sample


async def _studio(request: Request) -> Studio:
    return request.app.state.studio


CurrentStudio = Annotated[Studio, Depends(_studio)]


def _visit(request: Request, studio: CurrentStudio) -> Visit:
    return studio.visit(request.cookies, project=request.query_params.get("project"))


CurrentVisit = Annotated[Visit, Depends(_visit)]


def _photo(visit: CurrentVisit, photo_id: int) -> Photo:
    return visit.project.catalog.get(photo_id)


CurrentPhoto = Annotated[Photo, Depends(_photo)]


def needs(role: Role) -> params.Depends:
    def check(visit: CurrentVisit) -> None:
        visit.person.require(role)

    return Depends(check)
