"""Answers and comments read as they do in JupyterLab, and stay text."""

import html
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.pages import markup
from course_utils.pages.markup import to_html

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="  # noqa: E501


def read(text):
    """Return what is seen, without spaces, and with a slash between the rows of a formula."""
    page = to_html(text).replace("</mtr><mtr>", "/")
    return "".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split()).replace("\u2061", "")


TYPESET = {
    r"$$a = b \\ c = d$$": "a=b/c=d",
    r"$a \newline b$": "a/b",
    r"$$\begin{gathered} a \\ b \end{gathered}$$": "a/b",
    "$$\n\\begin{aligned} a &= b \\\\[2pt]\n- c &= d \\end{aligned}\n$$": "a=b/−c=d",
    "\\begin{align}\n\\|a\\| &= b * c * d \\\\\ne &= f\n\\end{align}": "‖a‖=b∗c∗d/e=f",
    r"\begin{equation} a_1 * b_2 \label{x} \\ c \end{equation}": "a1∗b2/c",
    r"\begin{eqnarray} a &=& b \\ c &<& d \end{eqnarray}": "a=b/c<d",
    r"$$\begin{split} a &= b \\ &= c \end{split}$$": "a=b/=c",
    r"$$0 \text{ if $x_1 > 0$ or n_iter}$$": "0ifx1>0orn_iter",
    r"$1 \mbox{ if $x$} $": "1ifx",
    r"$$a = b \tag{1}$$": "a=b(1)",
    r"\begin{align} a \tag{A} \\ b \end{align}": "a(A)/b",
    r"$a \not\le b \not= c \not\in d$": "a≰b≠c∉d",
    r"$\sum_{\substack{i \\ j}} x$": "∑i/jx",
    r"$\begin{cases} 1 & x \\ 0 & y \end{cases}$": "{1x/0y\u2063",
    r"\\(a_1\\) and \\[b_2\\]": "a1andb2",
    r"$a$$b$": "ab",
    r"$5\%$ of \$3 and \$4": "5%of$3and$4",
    "| a | b |\n|-|-|\n| $|x|$ | $\\|y\\|$ |": "ab|x|‖y‖",
    r"$\newcommand{\R}{Q}\def\n#1{\|#1\|}$ $\n{\R} \n x$": "‖Q‖‖x‖",
    r"$\DeclareMathOperator*{\prox}{prox} \prox_t$": "proxt",
}


@pytest.mark.parametrize(("text", "seen"), TYPESET.items())
def test_mathematics_is_typeset(text, seen):
    assert read(text) == seen
    assert "<math" in to_html(text) and "<code" not in to_html(text)


@pytest.mark.parametrize(
    "text",
    [
        r"$\unknown{a} * b * c$",
        r"$5% of n$",
        r"$\frac{a \\ b}{c}$",
        r"$\left( a \\ b \right)$",
        r"$a & b$",
        r"$a_{1 * b * c$",
        r"$\eqref{a}$",
        r"$\xcancel{a}$",
        r"$\def\a#1{\a{#1#1}}\a x$",
        r"$\gdef\a#1{\a{#1#1}}\a x$",
        r"$$a_1 * b \\ c_1 * d",
        r"\begin{align} a * b \\ c * d",
        "$" + r"\sqrt" * 3000 + " x$",
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_typeset_is_shown_as_its_source(text):
    assert read(text) == "".join(text.split())
    assert "<math" not in to_html(text)


def test_a_struck_term_is_struck_in_every_browser():
    assert "linear-gradient" in to_html(r"$\cancel{x}$") and "border" in to_html(r"$\boxed{x}$")


@pytest.mark.parametrize("text", ["`$a$`", "```\n$a$\n```", "    $a$", "`$a` and `$`"])
def test_code_holds_no_mathematics(text):
    assert "$a" in to_html(text) and "<math" not in to_html(text)


def test_harmless_tags_work_and_other_angles_are_text():
    assert to_html("a<br>x<sub>1</sub>") == "<p>a<br>x<sub>1</sub></p>\n"
    for text in ["if a<b and c>d", "<w, x> and <x>", "<script>alert(1)</script>", "<style>p{}"]:
        assert read(text) == text.replace(" ", "")
    assert "<math>" in to_html("<details><summary>Hint $x$</summary>\n\nSo $y$.\n\n</details>")


@pytest.mark.parametrize(
    "text",
    [
        "![a](attachment:my%20plot.png)",
        "![a](<my plot.png>)",
        '<img width=200 src="my plot.png">',
        f"![a](data:image/png;base64,{PIXEL})",
    ],
)
def test_pictures_are_shown(text):
    page = to_html(text, {"my plot.png": {"image/png": [PIXEL[:40] + "\n", PIXEL[40:]]}})
    assert f'src="data:image/png;base64,{PIXEL}"' in page


def test_a_missing_picture_is_named_and_never_fetched():
    page = to_html("![](https://example.org/a.png) ![](b.png)", {"b.png": {"image/png": '"><'}})
    assert "<img" not in page and "not shown: https://example.org/a.png" in page


def test_limits(monkeypatch):
    assert "<img" in to_html(f"![](data:image/png;base64,{'A' * 50_000})")
    assert to_html("<b>" * 10_000).startswith("<pre>&lt;b&gt;")
    monkeypatch.setattr(markup, "MAX_PICTURES", 300)
    assert to_html("![](a)" * 9, {"a": {"image/png": PIXEL}}).count("<img") == 2


class Inert(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in {"script", "style", "iframe", "svg", "form", "link", "base"}
        for name, value in attributes:
            assert not name.startswith("on") and name != "id"
            assert name != "src" or value.startswith("data:image/")
            assert name != "href" or not re.match(r"\s*(javascript|data):", value)
            assert name != "style" or "url(" not in value


PIECES = [
    *"$`{}<>\"'\n\\ x\ud800",
    *["$$", "\n\n", r"\text{", r"\begin{align}", r"\end{align}", r"\\", r"\def\a{", r"\a"],
    *["<script>", "<img src=x onerror=y>", '<a title="', '<a href="data:,x">', "<svg>", "<!--"],
    *["[a](javascript:x)", "![", "](a)", '<td style="background:url(x)">', "&#xe000;7&#xe001;"],
    '<mi style="background:url(x)">',
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_nothing_runs_and_nothing_is_fetched(pieces):
    Inert().feed(to_html("".join(pieces), {"a": {"image/png": PIXEL}}))
