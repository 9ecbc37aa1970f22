"""The editable data table."""
