"""The whole class's marks: those worked out, and those that the teacher gave by hand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from mvlr_gui.study.data.table import level_key
from mvlr_gui.study.lessons.coursework.handing_out import marks_in
from mvlr_gui.study.lessons.coursework.marking import Script
from mvlr_gui.study.lessons.coursework.sampling import student_key
from mvlr_gui.study.lessons.lesson import Lesson


@dataclass(frozen=True)
class LeftOut:
    file: str
    cause: str


@dataclass(frozen=True)
class Decisions:
    """What the teacher decided. Unlike the rest, it cannot be worked out again."""

    lesson: str = ""
    """The lesson's key."""
    counts_revealed: bool = True
    """Whether a right answer earns its marks although the outcome was shown first."""
    marks: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By student and question, then by a digest of the answer that earned the mark."""

    def with_mark(self, slot: str, digest: str, mark: float | None) -> "Decisions":
        given = {key: value for key, value in self.marks.get(slot, {}).items() if key != digest}
        return replace(self, marks={**self.marks, slot: given if mark is None else given | {digest: mark}})


@dataclass(frozen=True)
class Markbook:
    lesson: Lesson
    scripts: tuple[Script, ...]
    left_out: tuple[LeftOut, ...]
    decisions: Decisions = field(default_factory=Decisions)

    @property
    def out_of(self) -> float:
        return marks_in(self.lesson)

    def address(self, script: Script, number: int) -> tuple[str, str]:
        """Where a mark given by hand is kept. A changed answer does not inherit it."""
        slot = f"{student_key(script.cover.student_id)} {self.lesson.steps[number - 1].key}"
        answer = script.responses[number].text.strip().encode(errors="replace")
        return slot, sha256(answer).hexdigest()[:16]

    def by_hand(self, script: Script, number: int) -> float | None:
        slot, digest = self.address(script, number)
        given = self.decisions.marks.get(slot, {}).get(digest)
        return given if given is not None and given <= self.lesson.steps[number - 1].ask.marks else None

    def earlier_mark(self, script: Script, number: int) -> float | None:
        """One given by hand that no longer holds: the answer has changed, or the question is worth less."""
        given = list(self.decisions.marks.get(self.address(script, number)[0], {}).values())
        return given[-1] if given and self.by_hand(script, number) is None else None

    def mark(self, script: Script, number: int) -> float | None:
        """None until the teacher has marked it."""
        response = script.responses[number]
        if (given := self.by_hand(script, number)) is not None:
            return given
        if response.is_right is None:
            return None
        earns = response.is_right and (self.decisions.counts_revealed or not response.revealed)
        return self.lesson.steps[number - 1].ask.marks if earns else 0.0

    def marks(self, script: Script) -> list[float | None]:
        return [self.mark(script, number) for number in script.responses]

    def total(self, script: Script) -> float:
        return round(sum(mark or 0.0 for mark in self.marks(script)), 9)

    def waiting(self, number: int) -> int:
        return sum(self.mark(script, number) is None for script in self.scripts)


def markbook_of(lesson: Lesson, scripts: Iterable[Script], left_out: Sequence[LeftOut]) -> Markbook:
    """Of a student's hand-ins, the one saved last counts."""
    latest: dict[tuple[str, str], Script] = {}
    repeats = []
    # Of two that were saved together, the first by name is the original.
    by_name = sorted(scripts, key=lambda script: (len(script.file), script.file))
    for script in sorted(by_name, key=lambda script: script.cover.saved, reverse=True):
        who = student_key(script.cover.student_id), level_key(script.cover.student_name)
        if (kept := latest.setdefault(who, script)) is not script:
            is_copy = (kept.cover, kept.responses) == (script.cover, script.responses)
            how = "It is a copy of" if is_copy else "The same student saved later, in"
            repeats.append(LeftOut(script.file, f"{how} “{kept.file}”, which is marked."))
    kept_scripts = _with_class_remarks(sorted(latest.values(), key=_in_order_of_id))
    return Markbook(lesson, kept_scripts, tuple(sorted([*left_out, *repeats], key=lambda each: each.file)))


def _in_order_of_id(script: Script) -> str:
    """S2 comes before S10."""
    padded = re.sub("[0-9]+", lambda digits: digits[0].zfill(20), student_key(script.cover.student_id))
    return f"{padded} {script.cover.student_name}"


def _with_class_remarks(scripts: Sequence[Script]) -> tuple[Script, ...]:
    """What shows only beside the others."""
    sharing = defaultdict(list)
    for script in scripts:
        sharing[student_key(script.cover.student_id)].append(script)
    sizes = Counter(script.cover.sample_rows for script in scripts)

    def remarked(script: Script) -> Script:
        size, usual = script.cover.sample_rows, sizes.most_common(1)[0][0]
        remarks = list(script.remarks)
        if len(sharing[student_key(script.cover.student_id)]) > 1:
            remarks.append("Another name has this ID.")
        if size != usual:
            remarks.append(f"They had {_rows(size)}, and most had {_rows(usual)}.")
        return replace(script, remarks=tuple(remarks))

    return tuple(map(remarked, scripts))


def _rows(size: int) -> str:
    return f"a sample of {size:,} rows" if size else "the whole table"
