from covey.explain.shorten import shorten


def test_long_names_that_differ_at_the_end_stay_different():
    first, second = (shorten(f"How satisfied were you with our delivery, {n}", 24) for n in (1, 2))
    assert first != second
    assert len(first) <= 24


def test_korean_letters_count_double():
    assert len(shorten("가" * 20, 24)) <= 12
