"""Things to take away: pictures, animations, tables, scripts and the report."""
