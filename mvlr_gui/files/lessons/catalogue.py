"""The built-in lessons. Their file names give their order and titles, so listing them reads no file."""

from dataclasses import dataclass
from pathlib import Path

from mvlr_gui.files.resources import RESOURCES


@dataclass(frozen=True)
class BuiltIn:
    path: Path
    """Such as 06_the_learning_rate.toml."""

    @property
    def slug(self) -> str:
        return self.path.stem.partition("_")[2]

    @property
    def title(self) -> str:
        return f"{int(self.path.stem[:2])}. {self.slug.replace('_', ' ').capitalize()}"


def built_in_lessons() -> list[BuiltIn]:
    return [BuiltIn(path) for path in sorted((RESOURCES / "lessons").glob("[0-9][0-9]_*.toml"))]
