"""A project stored in format 1 must always open. Never remake the fixture; migrate."""

import shutil
from pathlib import Path

from tonguelab import Project
from tonguelab.team import review
from tonguelab.team.accounts import Accounts
from tonguelab.team.agreement import submitted_pairs


def test_a_project_of_format_1_opens_whole(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[2] / "fixtures/project-format-1.zip", tmp_path)
    project = Project(tmp_path)
    (photo,) = project.photos()
    labels = project.annotation(photo)
    assert (photo.split, photo.review, photo.done) == ("test", "returned", ("crack", "tongue"))
    assert (labels.attributes, labels.subject) == ({"fissure": ("light",)}, "007")
    assert [project.mask(photo, label).sum() for label in photo.done] == [122, 1681]
    assert [author for _, author, _ in project.revisions.history(photo)] == ["first", "first"]
    assert project.revisions.get(photo, 1).annotation.shape_counts == {"tongue": 1}
    assert [(each.text, each.x) for each in review.comments(project, photo)] == [("longer", 40)]
    assert [pair.people for pair in submitted_pairs(project)] == [("first", "second")]
    assert Accounts(project).log_in("reviewer", "correct horse")
