import pytest

from mvlr_gui.files.file_names import safe_stem


@pytest.mark.parametrize(
    ("words", "stem"),
    [
        ("2024/017 - Lab 3: why?", "2024 017 - Lab 3 why"),
        ("..\\..\\学籍 042", "学籍 042"),
        ("CON", "_CON"),
        ("com1.x", "_com1.x"),
        ("Control", "Control"),
        ("S1\u202e\n. ", "S1"),
        ("e\u0301", "é"),
        ("???", "Untitled"),
        ("語" * 100, "語" * 40),
    ],
)
def test_any_words_name_a_file_on_windows(words, stem):
    assert safe_stem(words) == stem
