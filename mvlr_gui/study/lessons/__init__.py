"""Lessons, and the figures in their words."""
