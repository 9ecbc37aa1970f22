"""Numbers as people write them: 1,234.5 and 1.234,5, (12), $3, 45 %, 4,25,000 kms."""

import numpy as np
import polars as pl

from mvlr_gui.files.reading.cells import forms

CODES = "USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|RUB|KRW|SGD|HKD|AED|PKR"
CURRENCY = rf"[A-Z]{{0,3}}\p{{Sc}}|(?:{CODES}|Rs|Rp|RM|[Kk]r|Fr)\.?"
UNIT_WORD = r"[\pL\p{Sc}%‰°/'\x22′″][\pL\p{Sc}°/·.^²³]*"
UNIT = rf"{UNIT_WORD}(?: {UNIT_WORD})?|(?:[ck]?m|ft|in|m/s)\^?[23]"
MARK = r"[*†‡]+|\[(?:[a-jn-z]|(?:note )?[0-9]+)\]|\([a-jn-z]\)|[¹²³⁴-⁹]⁾|¹|± ?[0-9.,]+|# .*"
"""A footnote mark, an error bar or a comment. Of the letters, k and m may be multipliers."""
LIKE_A_NUMBER = rf"^[-+( ]*(?:{CURRENCY})?[-+( .,]*[0-9]"
PARTS = (
    rf"^(?<open>\()? ?(?<sign>[-+])? ?(?<currency>{CURRENCY})? ?(?<inner>[-+(])? ?"
    r"(?<digits>[.,]?[0-9](?:[0-9.,' _]*[0-9])?[.,]?(?:(?:[eE][-+]?|D[-+])[0-9]+)?)"
    rf"(?:-(?<joined>\pL{{2,}})|(?<after>[-)]))? ?(?<unit>{UNIT})?(?<close>\))?(?: ?(?<mark>{MARK}))?$"
)

TIME = (
    r"^(?<sign>-)?(?:(?<days>[0-9]+) days?,? )?(?<first>[0-9]+):(?<second>[0-5][0-9])"
    r"(?::(?<third>[0-5][0-9]))?(?<fraction>[.,][0-9]+)? ?(?<half>[AaPp][Mm])?$"
)
LONG_TIME, SHORT_TIME = "h:mm:ss", "h:mm or m:ss"
"""The units of times. The first has its value in minutes, and the second in the unit of its first part."""


def grammar(mark: str, other: str) -> str:
    """The digits that are well formed when `mark` is the decimal mark."""
    western = "|".join(f"[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+" for group in other + " '_")
    indian = f"[1-9][0-9]?(?:[{other}][0-9]{{2}})+[{other}][0-9]{{3}}"
    plain = f"(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eED][-+]?[0-9]+)?"
    return f"^(?:{plain}|(?:{western}|{indian})(?:[{mark}][0-9]*)?)$"


def plain_numbers(texts: pl.Series) -> pl.DataFrame:
    """Text, form, value and unit of numbers with no grouping and no unit. Nearly all are such."""
    bare = texts.str.strip_chars()
    values = bare.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    point, comma = (bare.str.contains(mark, literal=True).to_numpy() for mark in ".,")
    either = bare.str.contains(r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$").to_numpy()
    marked = [forms.EITHER_POINT, forms.EITHER_COMMA, forms.DECIMAL_POINT, forms.DECIMAL_COMMA]
    form = pl.Series(np.select([either & point, either, point, comma], marked, forms.NUMBER), dtype=pl.UInt8)
    return pl.select(text=bare, form=pl.when(values.is_finite()).then(form), value=values, unit=None)


def dressed_numbers(texts: pl.Series) -> pl.DataFrame:
    """Form, value and unit of each text. The form is null where the text is no number."""
    if not len(texts):  # The patterns are costly to build, and most files need none.
        return pl.DataFrame(schema={"form": pl.Int32, "value": pl.Float64, "unit": pl.String})
    # Prices may end in a dash: 12,- € or Rs. 12/-.
    parts = texts.str.replace(r"([0-9])[.,/]-+( ?\p{Sc})?$", "$1$2").str.extract_groups(PARTS).struct.unnest()
    digits = pl.col("digits")
    tests = {
        "by_point": digits.str.contains(grammar(".", ",")),
        "by_comma": digits.str.contains(grammar(",", ".")),
        "has_point": digits.str.contains(".", literal=True),
        "has_comma": digits.str.contains(",", literal=True),
        "signs": pl.concat_str("open", "sign", "inner", "after", "close", ignore_nulls=True),
    }
    by_point, by_comma, has_point, has_comma, signs = map(pl.col, tests)
    # The countries that put these signs first group their thousands with commas.
    grouped = by_point & has_comma & pl.col("currency").is_in(["$", "£", "¥", "₹"]).fill_null(False)
    form = (
        pl.when(~signs.is_in(["", "+", "-", "()"]))
        .then(None)
        .when(grouped | (by_point & ~by_comma))
        .then(forms.DECIMAL_POINT)
        .when(by_comma & ~by_point)
        .then(forms.DECIMAL_COMMA)
        .when(by_point & has_point)
        .then(forms.EITHER_POINT)
        .when(by_point & has_comma)
        .then(forms.EITHER_COMMA)
        .when(by_point)
        .then(forms.NUMBER)
    )
    size = (
        pl.when(pl.col("form").is_in([forms.DECIMAL_COMMA, forms.EITHER_COMMA]))
        .then(digits.str.replace_many([".", ","], ["", "."]))
        .otherwise(digits.str.replace_all(",", "", literal=True))
        .str.replace_many([" ", "'", "_", "D"], ["", "", "", "e"])
        .cast(pl.Float64, strict=False)
    )
    return (
        parts.with_columns(**tests)
        .with_columns(form=form)
        .select(
            "form",
            value=pl.when(signs.is_in(["-", "()"])).then(-size).otherwise(size),
            unit=pl.concat_str("currency", "joined", "unit", "mark", ignore_nulls=True).replace("", None),
        )
    )


def times(texts: pl.Series) -> pl.DataFrame:
    """What `dressed_numbers` gives, for durations and times of day."""

    def number(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).fill_null(0)

    first, second, half = number("first"), number("second"), pl.col("half").str.to_lowercase()
    hours = 24 * number("days") + pl.when(half.is_null()).then(first).otherwise(
        first % 12 + 12 * (half == "pm")
    )
    has_hours = pl.any_horizontal(pl.col("third", "half", "days").is_not_null())
    size = (
        pl.when(has_hours)
        .then(60 * hours + second + (number("third") + number("fraction")) / 60)
        .otherwise(first + (second + number("fraction")) / 60)
    )
    is_long = has_hours | pl.col("fraction").is_not_null()
    return (
        texts.str.extract_groups(TIME)
        .struct.unnest()
        .select(
            form=pl.when(pl.col("first").is_not_null()).then(forms.NUMBER),
            value=pl.when(pl.col("sign").is_null()).then(size).otherwise(-size),
            unit=pl.when(is_long).then(pl.lit(LONG_TIME)).otherwise(pl.lit(SHORT_TIME)),
        )
    )


def unit_key(unit: pl.Expr) -> pl.Expr:
    """One key for km, KM and kms. Case is kept where it may tell milli from mega, or bits from bytes."""
    bare = unit.str.replace_many([".", " ", "^", "²", "³"], ["", "", "", "2", "3"])
    singular = bare.str.replace(r"^(\pL{2,})[sS]$", "$1")
    return (
        pl.when(bare.str.contains(r"^(?:[mM].{1,2}|.[bB])$"))
        .then(bare)
        .otherwise(singular.str.to_lowercase())
    )
