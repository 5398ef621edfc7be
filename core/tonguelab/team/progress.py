"""How far the labelling has come, and how long it takes."""

from dataclasses import dataclass

from tonguelab.project import Project


@dataclass(frozen=True, kw_only=True)
class Progress:
    photos: int
    done: dict[str, int]  # by label
    review: dict[str, int]  # by state


@dataclass(frozen=True)
class Submission:
    photo: str
    person: str
    submitted_at: float
    seconds: float


def progress(project: Project) -> Progress:
    ask = project.database.execute
    done = dict(
        ask("SELECT value, count(*) FROM present_photos, json_each(done) GROUP BY 1").fetchall()
    )
    return Progress(
        photos=project.catalog.count(),
        done={label: done.get(label, 0) for label in project.settings.labels},
        review=dict(ask("SELECT review, count(*) FROM present_photos GROUP BY 1").fetchall()),
    )


def submissions(project: Project) -> list[Submission]:
    rows = project.database.execute(
        "SELECT name, person, submitted_at, seconds FROM work JOIN photos ON id = photo"
        " WHERE submitted_at ORDER BY submitted_at"
    )
    return [Submission(*row) for row in rows]
