"""Handing a lesson out, handing it in, and marking it."""
