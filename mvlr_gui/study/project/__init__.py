"""The user's work as one value: the table, the settings and the view."""
