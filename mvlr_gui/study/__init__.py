"""From a table and settings to results and their explanation. No Qt."""
