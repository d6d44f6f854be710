"""Generated tables, written with random marks, encodings and titles."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal


def random_table(rng):
    n = int(rng.integers(12, 80))
    words = ["crème brûlée", "São Paulo", "Zürich, CH", 'the "best"', "a;b", "Málaga", "None"]
    days = pd.Timestamp("2021-01-13") + pd.to_timedelta(
        np.r_[0, rng.integers(900, size=n - 1)], "D"
    )
    columns = {
        "code": [f"{i:05}" for i in rng.permutation(n)],
        "place": rng.choice(words, n),
        "count": rng.integers(-50, 5000, n),
        "amount": rng.normal(0, 10.0 ** rng.integers(1, 7), n).round(2),
        "ratio": np.where(rng.random(n) < 0.2, np.nan, rng.random(n).round(2)),
        "day": days.as_unit("us"),
    }
    others = rng.permutation(["code", "place", "ratio", "day"])[: rng.integers(1, 5)]
    return pd.DataFrame(columns)[rng.permutation(["count", "amount", *others]).tolist()]


def random_dialect(table, rng):
    def pick(*choices):
        return choices[rng.integers(len(choices))]

    separator = pick(",", ";", "\t", "|")
    point, thousands = pick((".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\xa0"))
    blank, pad = pick("", "NA", "n/a", "-", "#N/A", "NULL"), pick("", "", " ")
    date = pick("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d")

    def spell(cell):
        if pd.isna(cell):
            return blank
        if isinstance(cell, int | float):
            return f"{cell:,}".translate({ord(","): thousands, ord("."): point}) + pad
        return pad + (cell if isinstance(cell, str) else cell.strftime(date))

    rows = [[spell(cell) for cell in row] for row in table.astype(object).to_numpy()]
    rows.insert(rng.integers(len(rows)), pick([], [""] * table.shape[1]))
    above = pick([], [["Survey of 2024"]], [["Survey"], ["Exported", "today"], []])
    below = pick([], [[], ["Source: our own survey"]], [["* estimated"]])
    text = io.StringIO()
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    writer = csv.writer(
        text, delimiter=separator, quoting=quoting, lineterminator=pick("\n", "\r\n")
    )
    writer.writerows([*above, table.columns, *rows, *below])
    encoding = pick("utf-8", "utf-8-sig", "utf-16", "cp1252")
    content = text.getvalue().encode(encoding)
    # Which code page a few accents belong to is for chardet to say, and not under test here.
    return pick(content, gzip.compress(content)), encoding if encoding == "cp1252" else None


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_in_random_dialects_read_back_equal(seed, read_text):
    rng = np.random.default_rng(seed)
    table = random_table(rng)
    content, encoding = random_dialect(table, rng)
    assert_frame_equal(read_text(content, encoding=encoding), table)
