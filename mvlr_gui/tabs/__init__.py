"""The pages of the window. A tab arranges panels."""
