"""The normal equation opened up, and its speed beside descent."""
