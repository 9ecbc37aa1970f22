"""Judging a fit: against smaller models, and by what its residuals show."""
