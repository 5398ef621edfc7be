"""A module for each view, and for each part of one."""
