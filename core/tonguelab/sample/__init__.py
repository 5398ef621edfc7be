"""Rendered tongues with exact labels, for the sample project, tests and pictures in the docs."""

from tonguelab.sample.project import create_sample_project
from tonguelab.sample.render import RenderedTongue, render_tongue

__all__ = ["RenderedTongue", "create_sample_project", "render_tongue"]
