"""What several plots draw: contours, cost curves, runs and rows."""
