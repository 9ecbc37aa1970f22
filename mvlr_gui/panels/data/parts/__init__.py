"""Widgets that only the panels beside them use."""
