"""The demo: photos in; outline, cracks, heatmaps and measurements out."""

from tonguelab_apps.demo.page import mount

__all__ = ["mount"]
