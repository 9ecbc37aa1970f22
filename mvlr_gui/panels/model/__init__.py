"""The panels of the Model tab."""
