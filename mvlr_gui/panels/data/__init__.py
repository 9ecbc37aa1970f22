"""The panels of the Data tab."""
