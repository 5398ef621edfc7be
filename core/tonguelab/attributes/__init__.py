"""Photo-level attributes, such as the fissure grade. Applying a model does not import torch."""

from tonguelab.attributes.model import Answer, AttributeModel

__all__ = ["Answer", "AttributeModel"]
