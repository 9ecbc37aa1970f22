"""From bytes to a grid of cells, a module for each format."""
