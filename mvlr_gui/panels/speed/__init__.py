"""The panels of the Speed tab."""
