"""From a table and settings to results and their diagnoses."""
