"""Tables in an archive. Each column is stored once, however many tables hold it."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from engine import InputError
from mvlr_gui.files.project.checks import check_column, check_table
from mvlr_gui.files.project.members import MemberReader, MemberWriter
from mvlr_gui.files.project.records import from_record, item_at, to_record
from mvlr_gui.study.data.table import Column, Table

Record = dict[str, Any]


def distinct_columns(tables: Sequence[Table]) -> list[Column]:
    return list(dict.fromkeys(column for table in tables for column in table.columns))


def _record(value: Column | Table, **stored_apart: object) -> Record:
    names = [field.name for field in fields(value) if field.name not in stored_apart]
    return {name: to_record(getattr(value, name)) for name in names} | stored_apart


def write_column(column: Column, members: MemberWriter) -> Record:
    check_column(column)
    return _record(
        column,
        values=members.array(column.values, "f8"),
        levels=members.items(column.levels, iter(column.levels)),
        strays=members.items(column.strays, ((int(row), text) for row, text in column.strays.items())),
    )


def read_column(record: Record, members: MemberReader) -> Column:
    levels = tuple(members.items(record.get("levels")))
    if not all(type(level) is str for level in levels):
        raise InputError("A level is not text.")
    strays = dict(_stray(item) for item in members.items(record.get("strays")))
    values = members.array(record.get("values"), "f8")
    column = from_record(Column, record, values=values, levels=levels, strays=strays)
    check_column(column)
    return column


def _stray(item: object) -> tuple[int, str]:
    match item:
        case [int(row), str(text)]:
            return row, text
    raise InputError("A stray cell is not a row and a text.")


def write_table(table: Table, places: dict[Column, int], members: MemberWriter) -> Record:
    check_table(table)
    columns = [places[column] for column in table.columns]
    return _record(table, columns=columns, switched_off=members.array(table.switched_off, "i8"))


def read_table(record: Record, columns: Sequence[Column], members: MemberReader) -> Table:
    if not isinstance(places := record.get("columns"), list):
        raise InputError("table.columns must be a list.")
    held = tuple(item_at(columns, place, "table.columns") for place in places)
    switched_off = members.array(record.get("switched_off"), "i8")
    table = from_record(Table, record, columns=held, switched_off=switched_off)
    check_table(table)
    return table
