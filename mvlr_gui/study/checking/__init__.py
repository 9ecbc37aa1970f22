"""Checking the descent of the user's own program."""
