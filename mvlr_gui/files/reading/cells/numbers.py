"""Numbers as people write them: 1,234.5 and 1.234,5, (12), $3, 45 %, 4,25,000 kms."""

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
    r"(?<digits>[.,]?[0-9](?:[0-9.,' _]*[0-9])?[.,]?(?:[eED][-+]?[0-9]+)?)"
    rf"(?<after>[-)])? ?(?<unit>{UNIT})?(?<close>\))?(?: ?(?<mark>{MARK}))?$"
)


def grammar(mark: str, other: str) -> str:
    """The digits that are well formed when `mark` is the decimal mark."""
    western = "|".join(f"[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+" for group in other + " '_")
    indian = f"[1-9][0-9]?(?:[{other}][0-9]{{2}})+[{other}][0-9]{{3}}"
    plain = f"(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eED][-+]?[0-9]+)?"
    return f"^(?:{plain}|(?:{western}|{indian})(?:[{mark}][0-9]*)?)$"


def plain_number(text: pl.Expr) -> pl.Expr:
    """Form and value of a number with no grouping and no unit. Nearly all are such, and this is quick."""
    value = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    point, comma = text.str.contains(".", literal=True), text.str.contains(",", literal=True)
    either = text.str.contains(r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$")
    form = (
        pl.when(point)
        .then(pl.when(either).then(forms.EITHER_POINT).otherwise(forms.DECIMAL_POINT))
        .when(comma)
        .then(pl.when(either).then(forms.EITHER_COMMA).otherwise(forms.DECIMAL_COMMA))
        .otherwise(forms.NUMBER)
    )
    return pl.struct(form=form.cast(pl.UInt8), value=value)


def dressed_numbers(texts: pl.Series) -> pl.DataFrame:
    """Form, value and unit of each text. The form is null where the text is no number."""
    # Prices may end in a dash: 12,- € or Rs. 12/-.
    parts = texts.str.replace(r"([0-9])[.,/]-+( ?\p{Sc})?$", "$1$2").str.extract_groups(PARTS).struct.unnest()
    digits, inner, after = pl.col("digits"), pl.col("inner"), pl.col("after")
    by_point, by_comma = digits.str.contains(grammar(".", ",")), digits.str.contains(grammar(",", "."))
    has_point, has_comma = digits.str.contains(".", literal=True), digits.str.contains(",", literal=True)
    # The countries that put these signs first group their thousands with commas.
    grouped = by_point & has_comma & pl.col("currency").is_in(["$", "£", "¥", "₹"]).fill_null(False)
    signs = pl.concat_str("open", "sign", inner, after, "close", ignore_nulls=True)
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
    return parts.with_columns(form=form).select(
        "form",
        value=pl.when(signs.is_in(["-", "()"])).then(-size).otherwise(size),
        unit=pl.concat_str("currency", "unit", "mark", ignore_nulls=True).replace("", None),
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
