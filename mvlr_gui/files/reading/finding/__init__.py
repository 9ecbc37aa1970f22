"""Finding the table in a grid, among titles, notes and totals."""
