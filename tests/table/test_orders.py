import pandas as pd
import pytest

from covey.table.roles import assign_roles
from tests.table.columns import role_of


@pytest.mark.parametrize(
    ("cells", "role", "levels"),
    [
        (["b", "a", "c"], ["c", "a", "b", "d"], ("c", "a", "b", "d")),
        (["13-20", "9-12", "<9", "21+"], "ordered", ("<9", "9-12", "13-20", "21+")),
        (["agree", "disagree"], "ordered", ("disagree", "agree")),
        ([10, 2, 5], "ordered", (2, 5, 10)),
        (pd.Categorical(["a", "z"], ["z", "m", "a"], ordered=True), "ordered", ("z", "m", "a")),
    ],
)
def test_an_order_is_given_or_worked_out(cells, role, levels):
    assert assign_roles(pd.DataFrame({"x": cells}), {"x": role})["x"].levels == levels


@pytest.mark.parametrize(
    "levels",
    [
        ("Under 18", "18-24", "25 to 34", "65+"),
        ("$0-$9,999", "$10,000-$49,999", "Over $50,000"),
        ("0", "1", "2", "3+"),
        ("1 - Poor", "2", "3", "4 - Excellent"),
    ],
)
def test_bands_and_numbered_steps_are_ordered(levels):
    assert role_of("q", levels[::-1] * 5).levels == levels


@pytest.mark.parametrize(
    "levels", [("1-0", "2-1", "0-0"), ("1 - North", "2 - East", "3 - West"), ("01", "02", "03")]
)
def test_scores_and_codes_are_not_ordered(levels):
    assert role_of("q", levels * 5).kind == "category"
