import numpy as np

import covey
from tests.workflow.tables import mixed


def test_general_notes_name_no_row_and_quote_no_cell():
    table, _ = mixed()
    table.loc[77, "x"] = 123456789
    found = covey.analyze(table, k=3)
    assert "123456789" in " ".join(found.notes)
    assert "00077" in " ".join(found.notes)
    assert set(found.general_notes) < set(found.notes)
    assert not any(text in " ".join(found.general_notes) for text in ("123456789", "00077"))


def test_a_table_without_clusters_is_still_divided_and_a_note_says_so():
    found = covey.analyze(np.random.default_rng(0).random((300, 2)))
    assert found.verdict == "none"
    assert found.k >= 2
    assert "divide a continuum" in repr(found)
