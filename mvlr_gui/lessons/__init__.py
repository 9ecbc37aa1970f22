"""Playing and making lessons, above the window that they arrange."""
