"""Judging a fitted model, and predicting with it."""
