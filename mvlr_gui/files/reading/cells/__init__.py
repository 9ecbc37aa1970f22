"""Reading cells as numbers, dates, levels and text."""
