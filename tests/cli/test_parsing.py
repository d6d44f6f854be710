import pytest

from covey.cli.parsing import parse_header, parse_k, parse_method, parse_roles


@pytest.mark.parametrize("text", ["3-8", "3:8", "3..8"])
def test_a_range_of_k_includes_both_ends(text):
    assert parse_k(text) == range(3, 9)


def test_a_header_is_a_row_or_none_and_is_otherwise_found():
    assert [parse_header(text) for text in ("2", "None", None)] == [2, None, "auto"]


def test_a_methods_options_become_values():
    som = parse_method("som", ["shape=6,8", "toroidal=TRUE", "radius=1.5", "topology=hexagonal"])
    assert (som.shape, som.toroidal, som.radius, som.topology) == ((6, 8), True, 1.5, "hexagonal")
    assert parse_method("kmeans", ["init=[[20,1],[60,5]]"]).init == [[20, 1], [60, 5]]


def test_a_role_finds_a_column_named_by_a_number_or_with_an_equals_sign():
    roles = parse_roles(["2024=text", "a=b=S<M<L"], [2024, "a=b"])
    assert roles == {2024: "text", "a=b": ["S", "M", "L"]}
