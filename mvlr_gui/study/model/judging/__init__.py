"""Judging the model: its features, its rivals and its residuals."""
