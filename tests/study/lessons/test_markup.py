import re

import pytest

from mvlr_gui.study.lessons.markup import braces_in, to_html, to_plain
from mvlr_gui.study.text.notation import NOTATIONS

FIGURES = {"{m}": "50", "{equation}": "y = 2·*a*_$b$<img src=c>{m}"}


def html(text, notation="theta"):
    return to_html(text, FIGURES, NOTATIONS[notation], lambda latex, is_block: f"[{latex}]")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**{m}** *rows*\nnext", "<p><strong>50</strong> <em>rows</em><br>next</p>"),
        ("3. a\n4. b", '<ol start="3"><li>a</li><li>b</li></ol>'),
        ("`f'{m}' {{m}} <`", "<p><code>f&#x27;{m}&#x27; 50 &lt;</code></p>"),
        (r"$\frac{1}{m}\frac{1}{{m}}$", r"<p>[\frac{1}{m}\frac{1}{\text{50}}]</p>"),
        ("from $5 to $6", "<p>from $5 to $6</p>"),
        ("{equation}", "<p>y\u00a0=\u00a02·*a*_$b$&lt;img src=c&gt;{m}</p>"),
    ],
)
def test_markdown_code_and_mathematics(text, expected):
    assert html(text) == expected


def test_nothing_can_name_a_file_or_an_address():
    text = (
        "![a](a.png) [b](https://example.org) <https://example.org> <img src=a.png>\n\n[c]: a.png\n\n<style>"
    )
    assert set(re.findall("<[^>]*>", html(text))) == {"<p>", "</p>"}
    assert to_plain(text, {}, NOTATIONS["theta"]) == text.replace("\n\n", "\n")


def test_mathematics_follows_the_notation_and_code_does_not():
    text = r"$h_\theta(x)=\theta_0+\theta_1x, J(\theta)$ `θ₀`"
    assert html(text, "wb").replace(" ", "") == "<p>[f(x)=b+w_1x,J(w,b)]<code>θ₀</code></p>"


def test_braces_of_code_and_mathematics_are_their_own():
    assert braces_in([r"{a} $\frac{b}{{c}}$ `{d}`"]) == ["{a}", "{c}"]
