"""Print the quality figures: ``python -m benchmarks.quality [--tables N] [--first-seed S]``."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks.quality.tables import (
    CLUSTERED,
    UNCLUSTERED,
    clustered,
    unclustered,
    with_coin_flips,
)
from benchmarks.tables import SHARED
from covey import choose_k
from covey.selection.relevance import unrelated_categories
from covey.selection.result import Selection
from covey.table.features import prepare

FIRST_UNSEEN_SEED = 1000  # The rule was tuned on seeds below this.
RIVALS = ("silhouette", "ch", "db", "wemmert_gancarski")
GRADES = ["strong", "fair", "weak", "none"]
PUBLIC_TABLES = SHARED / "choose-k"


def select(table: pd.DataFrame) -> Selection:
    """Choose k as `analyze` does, without the gap statistic, which the rule does not use."""
    matrix = prepare(table).matrix
    unrelated = unrelated_categories(matrix)
    kept = [j for j, name in enumerate(matrix.names) if name not in unrelated]
    return choose_k(matrix.select(kept), n_references=0, n_jobs=1)


def hits(name: str, table: pd.DataFrame, true_k: int) -> dict:
    selection = select(table)
    rivals = {index: selection.votes.get(index) == true_k for index in RIVALS}
    return {"family": name, "covey": selection.best_k == true_k, **rivals, **_grades(selection)}


def clustered_case(family: str, seed: int) -> dict:
    table, groups = clustered(family, seed)
    return hits(family, table, groups.max() + 1)


def public_case(path: Path) -> dict:
    table = pd.read_csv(path)
    return hits(path.stem, table.drop(columns="truth"), table["truth"].nunique())


def unclustered_case(family: str, seed: int) -> dict:
    return {"family": family, **_grades(select(unclustered(family, seed)))}


def unchanged_case(family: str, seed: int) -> dict:
    table, _ = clustered(family, seed)
    variants = {
        "1 to 3 categories added": with_coin_flips(
            table, 1 + seed % 3, np.random.default_rng(seed)
        ),
        "every row three times": pd.concat([table] * 3, ignore_index=True),
    }
    plain = _answer(select(table))
    return {"family": family} | {name: _answer(select(t)) == plain for name, t in variants.items()}


def _grades(selection: Selection) -> dict:
    return {grade: selection.verdict == grade for grade in GRADES}


def _answer(selection: Selection) -> tuple[int, str]:
    return selection.best_k, selection.verdict


def report(title: str, case: Callable[..., dict], arguments: Iterable[tuple], jobs: int) -> None:
    results = pd.DataFrame(Parallel(jobs)(delayed(case)(*some) for some in arguments))
    rates = results.groupby("family", sort=False).mean()
    rates.loc["all"] = results.drop(columns="family").mean()
    print(f"\n{title} (% of {len(results)} tables)")
    print((100 * rates).rename_axis(None).to_string(float_format="{:.1f}".format))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=25, help="tables of each family")
    parser.add_argument("--first-seed", type=int, default=FIRST_UNSEEN_SEED)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()

    def draws(families: Iterable[str], times: int = 1) -> list[tuple[str, int]]:
        seeds = range(options.first_seed, options.first_seed + times * options.tables)
        return [(family, seed) for family in families for seed in seeds]

    report("True k found, and the verdict", clustered_case, draws(CLUSTERED), options.jobs)
    report("The verdict with no clusters", unclustered_case, draws(UNCLUSTERED), options.jobs)
    report("The same k and verdict", unchanged_case, draws(["well separated"], 4), options.jobs)
    if public := [(path,) for path in sorted(PUBLIC_TABLES.glob("*.csv"))]:
        report("Public tables: true k found, and the verdict", public_case, public, options.jobs)
    else:
        print(f"\nThe public tables are absent from {PUBLIC_TABLES}.")


if __name__ == "__main__":
    main()
