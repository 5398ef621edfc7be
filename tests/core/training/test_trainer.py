import time

import numpy as np
import psutil
import pytest
import torch
from PIL import Image

from tonguelab import TongueLabError
from tonguelab.evaluation.metrics import match
from tonguelab.evaluation.scoring import evaluate
from tonguelab.models.network import load_network
from tonguelab.runs import (
    TrainRequest,
    create_run,
    current_model,
    get_run,
    list_runs,
    make_starter,
)
from tonguelab.training import jobs
from tonguelab.training.augmentation import Augmentation
from tonguelab.training.budget import Budget
from tonguelab.training.loop import segmentation_loss
from tonguelab.training.recipes import RECIPES
from tonguelab.training.selection import select_photos
from tonguelab.training.trainer import train


def hashes(run, part):
    return {entry["sha256"] for entry in run.split[part]}


def test_both_models_learn_and_record_what_they_saw(trained):
    assert trained.tongue.results.test["iou"] > 0.85
    assert trained.crack.results.test["iou"] > 0.5
    run = trained.crack
    assert run.trained_on == hashes(run, "train")
    assert run.trained_on.isdisjoint(hashes(run, "valid") | hashes(run, "test"))
    assert run.settings.outline_model == trained.tongue.name
    assert run.curves[-1].train_loss < run.curves[0].train_loss


def test_scores_are_those_of_the_stored_masks_and_can_be_repeated(trained):
    run, project = trained.crack, trained.project
    assert len(run.photo_scores) == len(run.split["test"]) > 0
    for each in run.photo_scores:
        stored = np.asarray(Image.open(run.prediction_path(each.photo))) > 0
        assert (
            match(project.mask(project.photo(each.photo), "crack"), stored).scores() == each.scores
        )
    assert evaluate(run, project)[0].test == pytest.approx(run.results.test)


@pytest.mark.parametrize(("photos", "scored"), [(1, False), (3, True)])
def test_a_tiny_project_trains_and_says_if_it_is_not_scored(project, toy, photos, scored):
    results = toy.train(toy.fill(project, range(photos)), label="tongue").results
    assert (results.test is not None) == scored
    assert any("not scored" in note for note in results.notes) != scored


def test_photos_that_the_starter_trained_on_are_never_scored(project, toy, trained):
    seen = [int(entry["photo"].removesuffix(".png")) for entry in trained.tongue.split["train"]]
    make_starter(trained.tongue)
    toy.fill(toy.fill(project, [50, 51], split="train"), seen[:2], split="test")
    run = toy.train(project, label="tongue")
    assert run.settings.starting_weights == "starter-tongue"
    assert run.trained_on > trained.tongue.trained_on
    assert run.results.test is None
    assert "left out" in run.results.notes[0]


def test_a_held_out_validation_part_lasts_as_the_project_grows(project, toy):
    before, _ = select_photos(toy.fill(project, range(20), split="train"), "crack", set())
    after, _ = select_photos(toy.fill(project, range(20, 40), split="train"), "crack", set())
    assert before["valid"]
    for part in ("train", "valid"):
        assert {photo.name for photo in before[part]} <= {photo.name for photo in after[part]}


def test_only_a_better_model_becomes_current(project, toy, trained):
    toy.fill(project, range(60, 64))
    weak = toy.train(project, label="tongue", from_scratch=True, promote=True)
    assert current_model(project, "tongue") == weak
    make_starter(trained.tongue)
    good = toy.train(project, 2, label="tongue", promote=True)
    assert good.results.comparison.new_iou > good.results.comparison.current_iou
    worse = toy.train(project, label="tongue", from_scratch=True, promote=True)
    assert not worse.results.comparison.promoted
    assert current_model(project, "tongue") == good
    project.change_settings(current_models={})
    assert current_model(project, "tongue") == good


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"label": "tongue"}, "no photo is done"),
        ({}, "--whole-photo"),
        ({"model": "other"}, "Choose from"),
        ({"minutes": float("nan")}, "above 0"),
        ({"whole_photo": True, "name": "../up"}, "cannot name"),
        ({"whole_photo": True, "name": "taken"}, "already a run"),
    ],
)
def test_a_bad_request_is_refused_at_once(project, toy, fields, message):
    toy.fill(project, range(3), labels=("crack",))
    taken = create_run(project, TrainRequest(name="taken"))
    with pytest.raises(TongueLabError, match=message):
        jobs.start(project, TrainRequest(**fields))
    assert list_runs(project) == [taken]


def test_a_run_stops_when_it_is_cancelled(project, toy):
    def cancel(status):
        if status.state == "training":
            list_runs(project)[0].cancel()

    run = toy.train(toy.fill(project, range(3)), 500, cancel, label="tongue")
    assert run.status.state == "cancelled"
    assert current_model(project, "tongue") is None


def wait_for_end(run):
    deadline = time.monotonic() + 300
    while run.status.active and time.monotonic() < deadline:
        time.sleep(0.05)
    return run.status.state


def test_a_job_ends_as_done_cancelled_or_failed(project, toy):
    toy.fill(project, range(3), labels=("line",))
    request = TrainRequest(label="line", minutes=0.01, from_scratch=True)
    before = set(psutil.Process().children())
    killed = get_run(project, jobs.start(project, request))
    (process,) = set(psutil.Process().children()) - before
    process.kill()
    cancelled = get_run(project, jobs.start(project, request))
    cancelled.cancel()
    done = get_run(project, jobs.start(project, request))
    assert [wait_for_end(run) for run in (killed, cancelled, done)] == [
        "failed",
        "cancelled",
        "done",
    ]
    assert done.curves and done.results.test


@pytest.mark.parametrize(("seconds", "size"), [(10_000, 512), (300, 256), (5, 128)])
def test_a_short_budget_shrinks_a_heavy_model(seconds, size):
    budget = Budget(seconds, started_at=0, pixel_seconds=3 / 512**2)
    assert budget.fitted(RECIPES["hau-net"], scored=10).size == size


def test_ignored_pixels_teach_nothing():
    logits = torch.zeros(1, 1, 2, 2, requires_grad=True)
    weight = torch.tensor([[[[1.0, 0], [0, 1]]]]).flip(2)
    segmentation_loss(logits, torch.tensor([[[[1.0, 1], [0, 0]]]]), weight).backward()
    assert torch.equal(logits.grad != 0, weight != 0)


@pytest.mark.parametrize("seed", range(5))
def test_augmentation_moves_the_label_with_the_photo(seed):
    truth = np.zeros((128, 128, 2), np.uint8)
    truth[30:70, 25:50, 0] = 255
    rgb = np.repeat(truth[..., :1], 3, axis=2)
    rgb, moved = Augmentation()(rgb, truth, np.random.default_rng(seed))
    inner = np.s_[28:-28, 28:-28]  # clear of the backdrop that turning brings in
    assert (moved != truth).any()
    assert match(moved[inner][..., 0] > 127, rgb[inner].mean(2) > 100).confusion.iou > 0.85


@pytest.mark.parametrize(("least", "kept"), [(0.0, 0.0), (1.1, None)])
def test_the_starters_search_is_kept_unless_it_loses_tongues(project, toy, trained, least, kept):
    starter = make_starter(trained.tongue)
    starter.change_settings(least_confidence=least)
    request = TrainRequest(label="tongue", minutes=0.005)
    run = train(toy.fill(project, range(60, 66)), request)
    assert run.settings.least_confidence == kept
    assert run.results.test["iou"] > 0.8
    before, after = (load_network(each).state_dict() for each in (starter, run))
    assert all(before[key].equal(after[key]) for key in before if key.endswith("running_mean"))
