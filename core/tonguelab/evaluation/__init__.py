"""Scoring masks and models."""
