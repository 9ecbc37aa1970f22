"""What the app has to say about a result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from engine.errors import InputError

Level: TypeAlias = Literal["good", "info", "warning", "error"]


@dataclass(frozen=True)
class Fix:
    label: str
    changes: Mapping[str, Any]
    """Fields of `Settings`."""


class FixableError(InputError):
    """A refusal that one change of the settings would lift."""

    def __init__(self, text: str, fix: Fix) -> None:
        super().__init__(text)
        self.fix = fix


@dataclass(frozen=True)
class Message:
    name: str
    """Says which message this is, whatever its words."""
    level: Level
    text: str
    fix: Fix | None = None
