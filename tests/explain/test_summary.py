from xml.etree import ElementTree

import pandas as pd

from covey.explain.summary import Summary

SIZES = pd.DataFrame({"Spend ($)": [2.5, None]}).rename_axis("cluster")
SUMMARY = Summary("Title", {"Rows": 2}, {"Sizes": SIZES}, ["From $1 to <$2."], "The lead.")


def test_the_lead_comes_before_the_facts_and_tables():
    for shown in repr(SUMMARY), SUMMARY._repr_html_():
        places = [shown.index(part) for part in ("Title", "The lead.", "Rows", "Sizes", "From $1")]
        assert places == sorted(places)


def test_a_notebook_is_told_that_dollars_are_not_mathematics():
    whole = ElementTree.fromstring(SUMMARY._repr_html_())
    assert {"tex2jax_ignore", "mathjax_ignore"} <= set(whole.get("class").split())
    assert whole.find("ul/li").text == "From $1 to <$2."


def test_a_table_has_one_row_of_headings():
    (headings,) = ElementTree.fromstring(SUMMARY._repr_html_()).findall("table/thead/tr")
    assert [cell.text for cell in headings] == ["cluster", "Spend ($)"]
