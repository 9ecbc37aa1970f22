"""What a program printed for people: “Iteration 100: Cost 1.2e+03”, and vectors as NumPy writes them."""

import re
from collections import Counter
from collections.abc import Iterator

from engine.errors import InputError
from mvlr_gui.study.checking.entries import COST_NAMES, STEP_NAMES

# The atomic groups and possessive repeats keep an unclosed bracket from being tried in countless ways.
_PLAIN = r"(?>[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|nan))(?![a-z])"
_NUMBER = rf"(?:\d{{1,3}}(?:,\d{{3}})+\.\d+|{_PLAIN})"
_FLAT = rf"[\[(]{{1,4}}+\s*+{_PLAIN}(?:[\s,;]++(?:{_PLAIN}|\.\.\.))*+[\s,]*+[\])]++"
_NESTED = rf"\(?\[\s*+{_FLAT}(?:(?<!\]\])[\s,]++(?:{_FLAT}|\.\.\.))*+"
_VECTOR = rf"(?:{_NESTED}|{_FLAT})"
_RUN = rf"{_PLAIN}(?:[ \t,;]++{_PLAIN})*+"
_COLUMN = rf"(?:\n[ \t]*+{_RUN}[ \t]*+(?=\n))+"
# After a name may come an aside in brackets, or words that lead up to a colon.
_ASIDE = r"[ \t]*\([^\d\n()]*\)"
_WORDS = r" (?! *(?:inf|nan)\b)[a-z ]{1,50}(?:\d+ [a-z ]{1,50})?"
_GAP = rf"(?:{_ASIDE})?(?:(?:{_WORDS}| *)[:=]|[ \t]+(?:is|of)\b|(?=[ \t]))[ \t]*"
_FIELD = re.compile(
    rf"(?<![\w/∂])(?:(?P<step>{STEP_NAMES})[ \t:=#\[]*(?P<count>\d++(?:,\d{{3}})*)(?:\.0++)?+(?!\.?\d)"
    rf"|(?:final_)?(?P<cost>{COST_NAMES}){_GAP}(?:(?P<amounts>{_VECTOR})|(?P<amount>{_NUMBER}))"
    rf"|(?:final_)?(?P<single>(?:theta|θ|w)[_\[(]?[\d₀-₉]+[\])]?|b|bias|intercept)(?:_final)?"
    rf"{_GAP}\[*(?P<value>{_NUMBER})"
    rf"|(?:final_)?(?P<many>w, ?b\)?|thetas?|θ|w|weights)(?:_final)?"
    rf"{_GAP}(?P<values>\s*{_VECTOR}|\s*?{_COLUMN}|{_RUN}))"
    rf"|(?<![\w])(?P<bare>{_VECTOR})",
)
_WRAPPERS = re.compile(
    r"np\.float\d+\(([^()]*)\)|\b(?:np\.)?(?:array|tensor|matrix)(?=\()"
    r"|,\s*(?:dtype|requires_grad)=[\w.]+|['\"]"
)
_BARE_LINE = re.compile(rf"^[ \t]*(?:(\d+)[ \t,:]+)?({_VECTOR})(?:[ \t,]+({_PLAIN}))?[ \t]*$", re.MULTILINE)
_TABLE_ROW = re.compile(r"^[ \t]*[-+.\d][-+.\de \t,;|]*$", re.MULTILINE)
_STEP_LAST = re.compile(rf"\b(\w+) (?:after|at) ((?:{STEP_NAMES}) +\d+) *[:=]")
_B_THEN_W = re.compile(rf"\bb, ?w\b{_GAP}({_PLAIN}),")
_PROBE = 4_000


def printed_columns(text: str) -> dict[str, list[str]]:
    """The values under the names that a table would give them. Empty if the text is a table."""
    if _is_table(text[:_PROBE].lower()):
        return {}
    text = _WRAPPERS.sub(lambda found: found[1] or "", text.lower()) + "\n"
    text = _B_THEN_W.sub(r"b: \1 w: ", _STEP_LAST.sub(r"\2 \1:", text))
    records: list[dict[str, str]] = [{}]
    for fields in _fields(_BARE_LINE.sub(_labelled, text)):
        if fields.keys() & records[-1].keys():
            records.append({})
        records[-1] |= fields
    if sum("step" in record for record in records) > 1:
        records = [record for record in records if "step" in record]
    # What stands only once among many steps is a closing remark, such as the final θ.
    counts = Counter(name for record in records for name in record)
    names = [name for name, count in counts.items() if count > 1 or len(records) == 1]
    return {name: [record.get(name, "") for record in records] for name in names if set(names) != {"step"}}


def _is_table(head: str) -> bool:
    rest, fields = _FIELD.subn("field", head)
    return len(_TABLE_ROW.findall(rest)) > fields and not re.search(r"\[[^\]]*\n", rest)


def _labelled(line: re.Match[str]) -> str:
    """print(i, theta, J)."""
    step, vector, cost = line.groups()
    return " ".join(filter(None, [step and f"step {step}", vector, cost and f"cost {cost}"]))


def _fields(text: str) -> Iterator[dict[str, str]]:
    for found in _FIELD.finditer(text):
        if found["step"]:
            yield {"step": found["count"].replace(",", "")}
        elif found["cost"]:
            amounts = re.findall(_PLAIN, _whole(found["amounts"])) if found["amounts"] else [found["amount"]]
            yield from ({"cost": amount} for amount in amounts)
        elif found["single"]:
            yield {found["single"]: found["value"]}
        else:
            yield from _vectors(found["many"] or "", found["values"] or found["bare"])


def _vectors(label: str, text: str) -> Iterator[dict[str, str]]:
    rows = [row for part in _whole(text).split("]") if (row := re.findall(_PLAIN, part))]
    if max(map(len, rows)) == 1:  # A column vector.
        rows = [[value for [value] in rows]]
    for row in rows:
        names = [f"w{j + 1}" if label.startswith("w") else f"theta{j}" for j in range(len(row))]
        if "," in label:
            names[-1] = "b"
        yield dict(zip(names, row, strict=True))


def _whole(vector: str) -> str:
    if "..." in vector:
        raise InputError("NumPy left values out, where it printed “...”. Save the log with np.savetxt.")
    return vector
