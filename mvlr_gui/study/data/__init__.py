"""The user's table, its edits, and how its columns become numbers."""
