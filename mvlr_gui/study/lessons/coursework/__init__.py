"""A lesson as a lab: handed out, handed in and marked."""
