"""What there is to take away from a run, other than pictures."""
