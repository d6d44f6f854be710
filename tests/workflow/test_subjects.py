import numpy as np
import pandas as pd
import pytest

import covey
from tests.workflow.tables import agreement, numbers


def orders_of(customers):
    orders = customers.loc[customers.index.repeat(10)].rename_axis("customer_id").reset_index()
    return orders.assign(z=orders["z"] + np.random.default_rng(0).normal(0, 0.1, len(orders)))


def test_a_customers_rows_are_no_cluster():
    customers, groups = numbers((20, 18, 15))
    analysis = covey.analyze(orders_of(customers))
    assert (analysis.k, agreement(analysis.labels, groups.repeat(10))) == (3, 1)
    assert "Rows with the same 'customer_id'" in " ".join(analysis.notes)


def test_one_lump_of_customers_stays_one_however_often_they_order():
    customers = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 3)), columns=list("xyz"))
    assert covey.analyze(orders_of(customers)).verdict == "none"


def test_an_identifier_that_settles_nothing_leaves_every_row_as_evidence():
    table, _ = numbers()
    notes = covey.analyze(table.assign(store_id=np.arange(len(table)) % 40)).notes
    assert "Rows with the same" not in " ".join(notes)


def test_subjects_must_have_an_entry_for_each_row():
    with pytest.raises(covey.CoveyError, match=r"subjects has shape \(2,\), but there are 120"):
        covey.choose_k(numbers()[0], subjects=[1, 2])
