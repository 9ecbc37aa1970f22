"""A project's record as an earlier format wrote it, brought up to today's."""

from typing import Any


def upgraded(record: Any, version: int) -> Any:
    """Changes `record` in place. What is malformed is left for the type checks to name."""
    if version == 1 and isinstance(record, dict):
        _from_version_1(record)
    return record


def _from_version_1(project: dict[str, Any]) -> None:
    view = _part(project, "view")
    if view.get("log_cost") is None:
        view.pop("log_cost", None)
    if view.pop("mistake", False):
        view["slip"] = "one_at_a_time"
        if view.get("tab", "descent") == "descent":
            view |= {"tab": "compare", "comparison": "my_run"}
    if isinstance(answers := project.get("answers"), list):
        project["answers"] = [
            {"question": pair[0], "text": pair[1]} if isinstance(pair, list) and len(pair) == 2 else pair
            for pair in answers
        ]


def _part(record: dict[str, Any], name: str) -> dict[str, Any]:
    part = record.get(name)
    return part if isinstance(part, dict) else {}
