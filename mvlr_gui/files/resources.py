"""Where the icons, lessons and manual are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_IS_INSTALLED = (_PACKAGE / "_resources").is_dir()
RESOURCES = _PACKAGE / "_resources" if _IS_INSTALLED else _PACKAGE.parent / "resources"
MANUAL = RESOURCES / "manual" if _IS_INSTALLED else _PACKAGE.parent
"""The folder that holds README.md and docs."""
