"""Make customers.csv: invented customers of an online grocer, in four segments.

Run ``python examples/data/make_customers.py``. The seed is fixed, so the file does not change.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

PLANS = ["Basic", "Plus", "Premium"]
CHANNELS = ["App", "Web", "Phone"]
REGIONS = ["North", "South", "East", "West"]
BLANKS = {"age": 9, "income": 14, "channel": 5}


class Segment(NamedTuple):
    """A segment's size, its typical values, and its shares of each plan and channel."""

    size: int
    age: float
    income: float
    orders: float
    basket: float
    discount: float
    plans: list[float]
    channels: list[float]


SEGMENTS = {
    "families": Segment(210, 41, 62_000, 44, 118, 0.22, [0.1, 0.8, 0.1], [0.3, 0.68, 0.02]),
    "students": Segment(170, 24, 21_000, 26, 29, 0.55, [0.9, 0.1, 0.0], [0.9, 0.1, 0.0]),
    "professionals": Segment(130, 35, 98_000, 78, 52, 0.08, [0.03, 0.17, 0.8], [0.8, 0.2, 0.0]),
    "retired": Segment(90, 69, 34_000, 15, 64, 0.3, [0.8, 0.17, 0.03], [0.03, 0.27, 0.7]),
}


def draw(segment: Segment, rng: np.random.Generator) -> pd.DataFrame:
    n, discounted = segment.size, 30 * segment.discount
    return pd.DataFrame(
        {
            "age": rng.normal(segment.age, segment.age**0.5 * 0.8, n).clip(18).round(),
            "income": (segment.income * rng.lognormal(0, 0.17, n)).round(-2),
            "orders_per_year": rng.poisson(segment.orders * rng.lognormal(0, 0.1, n)),
            "average_basket": (segment.basket * rng.lognormal(0, 0.16, n)).round(2),
            "discount_share": rng.beta(discounted, 30 - discounted, n).round(2),
            "plan": rng.choice(PLANS, n, p=segment.plans),
            "channel": rng.choice(CHANNELS, n, p=segment.channels),
        }
    )


def make_customers(seed: int = 7) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    table = pd.concat([draw(segment, rng) for segment in SEGMENTS.values()])
    table = table.iloc[rng.permutation(len(table))].reset_index(drop=True)
    n = len(table)
    table.insert(0, "customer_id", [f"C{number:05}" for number in rng.integers(1, 9, n).cumsum()])
    # Real tables have columns that have nothing to do with the segments.
    table["region"] = rng.choice(REGIONS, n)
    table["joined"] = np.datetime64("2019-01-01") + np.sort(rng.integers(2100, size=n))
    for name, count in BLANKS.items():
        table.loc[rng.choice(n, count, replace=False), name] = None
    return table.astype({"age": "Int64", "income": "Int64"})


if __name__ == "__main__":
    path = Path(__file__).with_name("customers.csv")
    make_customers().to_csv(path, index=False, lineterminator="\n")
