"""What `choose_k` returns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from covey.explain.shown import Summarized
from covey.explain.summary import Summary
from covey.selection.fitting import Fit


@dataclass(frozen=True, repr=False, eq=False)
class Selection(Summarized):
    """The recommended number of clusters, the verdict on them, and the evidence.

    Attributes
    ----------
    best_k : int
        The recommendation, with `reason` in words and close seconds in `runners_up`.
    verdict : str
        "strong", "fair", "weak" or "none", with `verdict_reason` in words.
    table : DataFrame
        Every index at every k. `undefined` gives the reason for the blanks in a column.
    votes : Series
        The k that each index prefers by its own rule.
    elbow : Series
        The error at each k from 1.
    labels : DataFrame
        The cluster of each scanned row at each k, indexed by the row's position.
    estimator : clusterer
        The method, fitted at `best_k` on all the rows. `fit` holds it with their labels.
    notes : list of str
        A sentence for each decision taken on the way, such as sampling.
    """

    best_k: int
    reason: str
    runners_up: list[int]
    verdict: str
    verdict_reason: str
    table: pd.DataFrame
    undefined: dict[str, str]
    votes: pd.Series
    elbow: pd.Series
    labels: pd.DataFrame
    fit: Fit
    notes: list[str]

    @property
    def estimator(self) -> Any:
        return self.fit.estimator

    def summary(self) -> Summary:
        facts = {
            "Recommended k": self.best_k,
            "Runners-up": ", ".join(map(str, self.runners_up)) or "none close",
            "Verdict": self.verdict,
        }
        by_k = self.votes.index.to_series().groupby(self.votes)
        tally = pd.DataFrame({"votes": by_k.size(), "indices": by_k.agg(", ".join)})
        tables = {
            "Main indices": self.table[["silhouette", "ch", "db", "gap"]].assign(error=self.elbow),
            "Votes": tally.rename_axis("k"),
        }
        notes = [self.reason, self.verdict_reason, *self.notes]
        return Summary("How many clusters", facts, tables, notes)
