import html

import pytest

from covey.plot.text import as_typed, label, percent, wrapped


@pytest.mark.parametrize("text", ["<b>x</b>", "a &amp; b", "%{y}", "$5 to $9", "</script>"])
def test_what_plotly_would_interpret_is_escaped(text):
    escaped = label(text)
    assert html.unescape(escaped) == text
    assert "<" not in escaped
    assert "%{" not in escaped
    assert escaped.count("$") < 2


def test_harmless_signs_stay_as_they_are():
    assert label("R&D > 5% (k$)") == "R&D > 5% (k$)"


def test_korean_letters_fill_a_line_twice_as_fast():
    assert wrapped("가나다라 " * 4, 24).count("<br>") == 1


def test_percent_keeps_some_from_none_and_most_from_all():
    assert [percent(s) for s in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_dollars_on_two_lines_are_not_tex():
    assert wrapped("From $5 a month up to $9 a month", 20).count("$") == 1


def test_undoing_the_escapes_gives_what_was_typed():
    assert as_typed(label("<a&notes &#60; $1 $2")) == "<a&notes &#60; $1 $2"
