"""One file a panel. Panels draw results and send edits; they never import each other."""
