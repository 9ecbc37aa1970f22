"""The panels of the Descent tab."""
