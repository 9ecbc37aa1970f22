"""Starting, opening, saving and recovering work."""
