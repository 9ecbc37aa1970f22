"""What the window knows: the document, its results, the playhead and the selection."""
