from tonguelab.project.catalog import Photo, Split
from tonguelab.project.project import Project
from tonguelab.project.revisions import Revision

__all__ = ["Photo", "Project", "Revision", "Split"]
