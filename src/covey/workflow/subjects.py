"""Spots a table with several rows for each customer or patient, which repeat most of its cells."""

from collections.abc import Hashable

import numpy as np

from covey.selection.derived import are_constant_within
from covey.table.features import Prepared

_PROBED = 20_000
_FEWEST_SUBJECTS = 30  # Fewer are stores or classes, and could show no groups by themselves.
_ROWS_PER_SUBJECT = 2


def find_subject_column(prepared: Prepared) -> Hashable | None:
    """Name an identifier that repeats, and that settles most of the clustered columns."""
    for name in (name for name, role in prepared.roles.items() if role.kind == "identifier"):
        codes, subjects = prepared.table[name].iloc[:_PROBED].factorize()
        if _FEWEST_SUBJECTS <= len(subjects) <= len(codes) / _ROWS_PER_SUBJECT:
            keys = np.where(codes < 0, np.nan, codes)
            if are_constant_within(keys, prepared.matrix.values[:_PROBED]).mean() > 0.5:
                return name
    return None
