import numpy as np
import pytest
from numpy.testing import assert_allclose

from covey.errors import CoveyError


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "5,678.5", "9"], [1234, 5678.5, 9]),
        (["1,234", "5,5", "9"], [1.234, 5.5, 9]),
        (["1.234", "1.234.567", "9"], [1234, 1234567, 9]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1'234.5", "1’000", "12 345"], [1234.5, 1000, 12345]),
        (["1,23,456", "12,345"], [123456, 12345]),
        (["3.5", "4,5", "5"], [3.5, 4.5, 5]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "6"], [1200.5, -3, -4, -5, 6]),
        (["1.200,50 €", "3€", "4- ", "−5 €"], [1200.5, 3, -4, -5]),
        (["Rp 1.000.000", "Rp 2.500"], [1e6, 2500]),
        (["12%", "7,5 %", "15"], [0.12, 0.075, 0.15]),
        (["12%", "50%", "0.15"], [0.12, 0.5, 0.15]),
        (["12 kg", "13.5 kg", "14"], [12, 13.5, 14]),
        (["12kg", "13.5kg"], [12, 13.5]),
        (["$ 1,200.50", "$ -", "$ (3.00)"], [1200.5, 0, -3]),
        (["1.037", "950", "820", "300"], [1037, 950, 820, 300]),
        (["1.250", "2", "3", "4"], [1.25, 2, 3, 4]),
        (["1e3", "2,5E-2", "+4", ".5"], [1000, 0.025, 4, 0.5]),
        (["65*", "40", "52.5 †"], [65, 40, 52.5]),
        (["65歳", "40歳"], [65, 40]),
        (["2059.3 Cr", "12.5 Dr", "4.25 Cr"], [2059.3, -12.5, 4.25]),
        (["0.7", *["<LOD"] * 20], [0.7, *[np.nan] * 20]),
        (["１２．５", "3"], [12.5, 3]),
        (["1.5", "NA", "none", "?", "#DIV/0!", "", "nan"], [1.5, *[np.nan] * 6]),
    ],
)
def test_a_column_settles_its_own_marks_and_signs(cells, expected, read_cells):
    assert_allclose(read_cells(cells)[0], expected)


@pytest.mark.parametrize(
    "stray", ["about 9", "inf", "3 weeks", "0x1F", "1e999", "1.2.3", "(5", "€5"]
)
def test_a_stray_cell_is_blank_and_named(stray, read_cells):
    sign = "$" if stray == "€5" else ""
    values, notes = read_cells([f"{sign}1", f"{sign}2", stray, f"{sign}4"])
    assert_allclose(values, [1, 2, np.nan, 4])
    assert f"'{stray}' in line 4" in notes


def test_a_stray_far_down_a_long_column_is_found(read_cells):
    values, notes = read_cells([*["1.5"] * 3000, "NA", "soon"])
    assert values.count() == 3000
    assert "'soon' in line 3003" in notes


def test_a_measurement_stays_one_however_many_declined_to_give_it(read_cells):
    values, _ = read_cells([*range(20, 40), *["refused"] * 30])
    assert values.count() == 20


def test_a_common_word_beside_few_numbers_is_a_level(read_cells):
    assert set(read_cells(["1", "2", "3+"] * 5)[0]) == {"1", "2", "3+"}


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "120"],
        ["1A", "2B", "3K", "4M"],
        ["12345678901234567890", "12345678901234567891"],
        ["+4479460000", "+4479460001"],
    ],
)
def test_codes_keep_every_character(cells, read_cells):
    assert read_cells(cells)[0].tolist() == cells


def test_long_whole_numbers_beside_a_blank_keep_every_digit(read_cells):
    assert read_cells(["9007199254740993", ""])[0][0] == "9007199254740993"


def test_one_column_settles_the_mark_for_another(read_text):
    table = read_text("a\tb\n1.234\t2,5\n987\t3\n")
    assert table["a"].tolist() == [1234, 987]


@pytest.mark.parametrize(("sep", "cell"), [(";", "1.234"), ("\t", "1,234")])
def test_a_doubtful_mark_is_refused_until_an_option_settles_it(sep, cell, read_cells):
    with pytest.raises(CoveyError, match=f"'{cell}' in line 2.*Set decimal"):
        read_cells([cell, "987"], sep)
    assert read_cells([cell, "987"], sep, decimal=cell[1])[0][0] == 1.234
    assert read_cells([cell, "987"], sep, decimal=",.".replace(cell[1], ""))[0][0] == 1234


@pytest.mark.parametrize(
    ("sep", "cell", "value"), [(",", "1,234", 1234), (",", "1.234", 1.234), (";", "1,234", 1.234)]
)
def test_a_doubtful_mark_that_suits_the_separator_is_noted(sep, cell, value, read_cells):
    values, notes = read_cells([cell, "987"], sep)
    assert values[0] == value
    assert "Set decimal" in notes


def test_hundreds_show_that_a_comma_marks_thousands_even_between_semicolons(read_cells):
    assert read_cells(["1,037", "950", "820", "300"], ";")[0][0] == 1037


def test_a_measurement_may_be_padded_with_zeros(read_text):
    table = read_text("hour,area\n07,020\n13,113\n")
    assert table.to_dict("list") == {"hour": [7, 13], "area": ["020", "113"]}


def test_the_dots_of_a_network_address_settle_nothing(read_text):
    table = read_text("host,x\n192.168.100.101,1.205\n192.168.100.102,2.317\n")
    assert table.iloc[0].tolist() == ["192.168.100.101", 1.205]


def test_thousands_that_go_against_the_separators_custom_are_noted(read_text):
    table = read_text('a,b\n1.234,"2,5"\n987,3\n')
    assert "'.' is taken to mark thousands" in table.attrs["notes"][0]


@pytest.mark.parametrize(("sep", "mark"), [(",", ","), ("\t", ","), (";", ".")])
def test_one_slip_does_not_turn_thousands_into_decimals(sep, mark, read_cells):
    cells = ["1,200", "3,450", "2,5", "12,000", "980", "310", "2,075", "450"]
    values, notes = read_cells([cell.replace(",", mark) for cell in cells], sep)
    assert values.tolist() == [1200, 3450, 2.5, 12000, 980, 310, 2075, 450]
    assert "to mark thousands" in notes


def test_one_slip_settles_nothing_for_another_column(read_text):
    rows = "".join(f'"{i + 1},200",{i}\n' for i in range(12))
    assert read_text(f'pay,years\n{rows}"1,300","2,5"\n')["pay"][0] == 1200


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["728.\u2013", "12'043.-", "Fr. 5.50"], [728, 12043, 5.5]),
        (["728,- €", "12.043,- €", "-5,50 €"], [728, 12043, -5.5]),
        (["Fr. 12.50", "Fr. 1'200.00"], [12.5, 1200]),
        (["\\12,043", "\\1,264,572"], [12043, 1_264_572]),
        (["? 727.70", "? 2,64,572.09"], [727.7, 264_572.09]),
        (["692.21 CR", "1,813.50 Dr"], [692.21, -1813.5]),
        (["1 year", "2 years", "3 Years"], [1, 2, 3]),
        (["18.5", "40", "5%", "22.5"], [18.5, 40, 5, 22.5]),
        (["07", *map(str, range(60, 160))], [7, *range(60, 160)]),
    ],
)
def test_amounts_are_read_as_their_writers_meant(read_cells, cells, values):
    assert read_cells(cells)[0].tolist() == values


def test_one_leading_zero_among_codes_of_one_length_is_kept(read_cells):
    assert read_cells(["01067", *map(str, range(10115, 10215))])[0][0] == "01067"


def test_any_number_of_refusals_leaves_a_column_of_numbers(read_cells):
    column, notes = read_cells(["1", "2", "Refused", "Don't know"] * 5)
    assert column.dropna().tolist() == [1, 2] * 5
    assert "'Refused' in line 4" in notes
