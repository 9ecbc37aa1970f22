"""Weka's ARFF, which declares its names one to a line above the data."""

import re

from engine.errors import InputError

SIGNATURE = re.compile(r"(?:[ \t]*(?:%.*)?\n)*+\s*@relation\b", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""^[ \t]*@attribute\s+(?:'(.+?)'|"(.+?)"|([^\s{]+))""", re.IGNORECASE | re.MULTILINE)
DATA = re.compile(r"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
COMMENT = re.compile(r"^[ \t]*%.*", re.MULTILINE)
SINGLE_QUOTED = re.compile(r"(?<![^,\s])'((?:[^'\\\n]|\\.)*)'")


def as_csv(text: str) -> str:
    """The names take the place of the @data line, and every line keeps its number."""
    declarations, *rest = DATA.split(COMMENT.sub("", text), maxsplit=1)
    body = "".join(rest)
    if body.lstrip().startswith("{"):
        raise InputError("This is sparse ARFF. In Weka, open it and save it as CSV.")
    names = [in_quotes("".join(spellings)) for spellings in ATTRIBUTE.findall(declarations)]
    body = SINGLE_QUOTED.sub(lambda cell: in_quotes(re.sub(r"\\(.)", r"\1", cell[1])), body)
    separator = "," if "," in body or len(names) == 1 else " "
    return "\n" * declarations.count("\n") + separator.join(names) + body


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
