import pytest

from covey.errors import CoveyError

ROWS = "Ann,31,5.5\nBob,45,6.5\nCy,28,7.5\nDee,39,8.5\n"
HEADER = "name,age,score\n"


@pytest.mark.parametrize(
    "top",
    [
        HEADER,
        f"Survey\n{HEADER}",
        f"Survey, spring 2025\n{HEADER}",
        f"Survey, all regions, spring\n{HEADER}",
        f"Survey,,\n,,\n{HEADER}",
        f"Author:,me\nRows:,4\n\n{HEADER}",
        f"Site,North,2025\n\n{HEADER}",
        f"# made by a,b,c\n{HEADER}",
        f"sep=,\n{HEADER}",
        f",Results,\n{HEADER}",
        "name,Results,\n,age,score\n",
        f"{HEADER},years,points\n",
        f"{HEADER}(text),(y),(0-10)\n",
        f"{HEADER},[y],\n",
        f"{HEADER},-,-\n",
        f"{HEADER}Your name,How old are you?,How did it go?\n",
        f"{HEADER}\n",
        f"Staff survey,All regions,Spring\n{HEADER}",
        f"Staff,Survey,Spring\n{HEADER}",
        f"Customer,Sales,Report\n{HEADER}",
        f"{HEADER}Naam,Leeftijd,Cijfer\n",
        f"{HEADER}str,int,float64\n",
        f"Exported,2025-03-01,admin\n{HEADER}",
        f"North, south, east, west, centre, isles, abroad, home\n{HEADER}",
        f"TOA5,Station,CR1000,1234,Std.32\n{HEADER}TS,yr,pts\n,Smp,Avg\n",
    ],
)
def test_the_header_is_found_among_titles_and_units(top, read_text):
    table = read_text(top + ROWS)
    assert list(table) == ["name", "age", "score"]
    assert table["age"].tolist() == [31, 45, 28, 39]


@pytest.mark.parametrize(
    "first",
    [
        "Al,NA,NA",
        "Al,,",
        "Al,old,3.5",
        "Al,refused,refused",
        "Al,old,",
        "Al,<18,>9",
        "Al,refused,pending",
    ],
)
def test_a_first_record_without_numbers_is_no_units_row(first, read_text):
    assert read_text(f"{HEADER}{first}\n{ROWS}")["name"][0] == "Al"


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        f"Survey\n\n{ROWS}",
        "1,2\n3,4\n5,6\n7,9\n",
        "a,x\nb,y\na,y\nb,x\n",
        "1.5\n2.5\n3.5\n4.5\n",
    ],
)
def test_a_file_may_have_no_header(text, read_text):
    table = read_text(text)
    assert (len(table), table.columns[0]) == (4, "column_1")
    assert "Set header" in table.attrs["notes"][-1]


@pytest.mark.parametrize(
    "names", ["land,2021,2022", "0,1,2", "land,2024-01,2024-02", "land,total,2022"]
)
def test_names_may_be_numbers(names, read_text):
    first = "{}.5" if names.startswith("0") else "L{}"
    rows = "".join(f"{first.format(i)},{i * 7 % 5}.5,{i}\n" for i in range(6))
    assert list(read_text(f"{names}\n{rows}")) == names.split(",")


def test_a_table_of_words_has_a_header_beneath_its_title(read_text):
    table = read_text("Pets\nkind,size,home\ncat,small,flat\ndog,big,farm\ncat,big,flat\n")
    assert (list(table), len(table)) == (["kind", "size", "home"], 3)


@pytest.mark.parametrize("header", ['"","age","score"\n', '"age","score"\n'])
def test_the_row_names_of_r_get_a_column(header, read_text):
    table = read_text(header + ROWS)
    assert table.iloc[0].to_dict() == {"row_id": "Ann", "age": 31, "score": 5.5}


def test_one_column_may_follow_row_names(read_text):
    assert list(read_text(",x\na,1\nb,2\nc,4\n")) == ["row_id", "x"]


def test_repeated_and_blank_names_become_distinct(read_text):
    assert list(read_text("a,a,,a_2\n1,2,3,4\n5,6,7,9\n")) == ["a", "a_3", "column_3", "a_2"]


def test_the_header_option_overrides(read_text):
    assert list(read_text("x,y\n\n1,2\n3,4\n", header=2)) == ["1", "2"]
    assert len(read_text("x,y\na,b\n", header=None)) == 2


def test_files_joined_end_to_end_lose_their_second_header(read_text):
    assert read_text(2 * (HEADER + ROWS))["age"].tolist() == [31, 45, 28, 39] * 2


def test_a_line_with_too_many_cells_is_refused(read_text):
    with pytest.raises(CoveyError, match="4 cells in line 6, but 3 columns"):
        read_text(f"{HEADER}{ROWS}Lee, Jo,50,9.5\n{ROWS}")


def test_a_trailing_separator_shifts_nothing(read_text):
    assert read_text(HEADER + ROWS.replace("\n", ",\n"))["age"][0] == 31


def test_a_short_line_keeps_its_place_and_is_reported(read_text):
    table = read_text(f"{HEADER}{ROWS}Lee,50\n{ROWS}")
    assert table["age"][4] == 50
    assert "line 6" in table.attrs["notes"][0]


def test_a_first_record_with_a_stray_word_is_no_header(read_text):
    table = read_text("Full name,Annual spend\nAl,lots\nBo,5\nCy,7\nDi,6\nEd,9\n")
    assert (list(table), len(table)) == (["Full name", "Annual spend"], 5)


def test_two_rows_of_names_from_pandas_are_joined(read_text):
    table = read_text(",age,age\n,min,max\nname,,\n" + ROWS)
    assert (list(table), len(table)) == (["name", "age min", "age max"], 4)


def test_an_index_that_starts_again_is_still_an_index(read_text):
    rows = "".join(f"{i % 8},{i}.5\n" for i in range(16))
    assert list(read_text(f",x\n{rows}")) == ["row_id", "x"]


def test_names_that_are_all_numbers_are_reported(read_text):
    table = read_text("1,2,3,4\n5,3,1,2\n4,4,2,1\n3,5,1,1\n")
    assert "line 1 for column names" in table.attrs["notes"][0]


@pytest.mark.parametrize("rows", ["rot,1.5,2\nblau,2.5,7\n", "rot,ja,alt\nblau,nein,neu\n"])
def test_a_title_of_single_words_may_be_as_wide_as_unfamiliar_names(rows, read_text):
    table = read_text("Bestand,Nord,Entwurf\nFarbe,Menge,Zustand\n" + rows * 6)
    assert (list(table), len(table)) == (["Farbe", "Menge", "Zustand"], 12)


def test_a_record_shifted_by_a_stray_comma_is_not_taken_for_the_header(read_text):
    records = [f"N{i},{i}.5,red" for i in range(20)]
    records[3] = "Smith,John,0.25,red"
    with pytest.raises(CoveyError, match="4 cells in line 5"):
        read_text("\n".join(["name,x,color", *records]))
