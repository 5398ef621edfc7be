"""Segment Anything as a labelling aid. Importing this package does not import torch."""

from tonguelab.assist.sam.assistant import DEFAULT_MODEL, SamAssistant, SamStatus

__all__ = ["DEFAULT_MODEL", "SamAssistant", "SamStatus"]
