import pytest

HEADER = "name,team,age,score\n"
ROWS = "".join(f"P{i},{'ab'[i % 2]},{20 + i},{i % 7}.5\n" for i in range(30))
MAIN = HEADER + ROWS
SMALL = "team,site,heads,budget\na,x,15,900\nb,y,15,700\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{MAIN}\n{SMALL}",
        f"{SMALL}\n{MAIN}",
        f"Staff\n\n{MAIN}\nBy team\n{SMALL}\nSource: payroll\n",
        f"{MAIN}\nteam,heads\na,15\nb,15\n",
    ],
)
def test_the_largest_of_stacked_tables_is_read(text, read_text):
    table = read_text(text)
    assert (list(table), len(table)) == (HEADER.strip().split(","), 30)
    assert "of other tables" in table.attrs["notes"][0]


def test_the_header_option_picks_a_table(read_text):
    assert read_text(f"{SMALL}\n{MAIN}", header=0)["budget"].tolist() == [900, 700]
    assert read_text(f"{MAIN}\n{SMALL}", header=32)["budget"].tolist() == [900, 700]


@pytest.mark.parametrize("more", [ROWS, MAIN, f"Al,c,refused,withheld\n{ROWS}"])
def test_a_table_goes_on_after_a_blank_row(more, read_text):
    assert len(read_text(f"{MAIN}\n{more}")) == 30 + more.removeprefix(HEADER).count("\n")


def beside(*side):
    cells = [*side, *[","] * (31 - len(side))]
    return "".join(f"{line},,{end}\n" for line, end in zip(MAIN.split(), cells, strict=True))


def test_a_short_table_at_the_side_is_left_out(read_text):
    table = read_text(beside("site,budget", "x,900", "y,700", "z,100"))
    assert table.shape == (30, 4)
    assert "'site', 'budget'" in table.attrs["notes"][-1]


def test_remarks_at_the_side_stay(read_text):
    table = read_text(beside("remark,by", "check,Al", ",", "odd,Bo"))
    assert table["remark"].count() == 2
