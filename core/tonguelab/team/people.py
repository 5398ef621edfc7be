"""Who someone is and what they may do."""

from dataclasses import dataclass
from typing import Literal, get_args

from tonguelab.errors import NotAllowed

Role = Literal["annotator", "reviewer", "admin"]  # each may do all that those before it may
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True)
class Person:
    name: str
    role: Role

    def is_at_least(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role) -> None:
        if not self.is_at_least(role):
            raise NotAllowed(f"This needs the role {role}, and yours is {self.role}.")


# Whoever uses a project that has no accounts.
SOLE_USER = Person("local", "admin")
