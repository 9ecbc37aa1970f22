"""Edits of a table. Each gives a new table and leaves the old one as it was."""

from dataclasses import replace

from mvlr_gui.study.table import Table


def with_number(table: Table, name: str, row: int, value: float) -> Table:
    """One cell of a number or date column, which already holds a value, set to another."""
    old = table.column(name)
    values = old.values.copy()
    values[row] = value
    new = replace(old, values=values)
    return replace(table, columns=tuple(new if column is old else column for column in table.columns))
