"""The panels of the Compare tab."""
