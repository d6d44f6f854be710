"""Recommends a number of clusters, and says whether they are real."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from covey.arrays import Floats, Ints
from covey.errors import CoveyError, check_count
from covey.methods.checks import check_enough_rows, count_distinct, make_rng
from covey.selection.copies import observations
from covey.selection.fitting import Fit, configure, fit, k_parameter, new_seed, read_for
from covey.selection.indices import index_table
from covey.selection.points import as_points
from covey.selection.recommend import recommend
from covey.selection.restart import extend_to, follow_groups
from covey.selection.result import Selection
from covey.selection.sample import scan_rows, usable_rows
from covey.selection.scan import errors, scan, with_one_fuzziness
from covey.selection.survey import Survey, survey
from covey.selection.verdict import error_saving, grade
from covey.table.matrix import Matrix
from covey.table.weights import check_weights

USUAL_KS = range(2, 16)


def choose_k(
    X: Any,
    estimator: Any = None,
    ks: int | Iterable[int] | None = USUAL_KS,
    *,
    sample_weight: Any = None,
    n_references: int = 5,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> Selection:
    """Fit a method at every k, recommend one, and grade its clusters.

    Mixtures fitted to the table give a range for k: from the number of groups that valleys of
    density part, up to the number of lumps that can be told apart. The silhouette of the method's
    own clusters chooses within it. A large table is scanned on a sample of about 4,000 rows, so
    the time is that of one fit on all the rows, plus a constant.

    Parameters
    ----------
    X : table or array
        The rows, already scaled. It may hold categories and blanks.
    estimator : clusterer or mixture, optional
        Any of Covey's or scikit-learn's. The default is k-means, or k-prototypes if there are
        categories. One with no `n_clusters` or `n_components` is fitted once, and graded.
    ks : int, iterable of int or None
        The values to try. None is 2 to 15, and further if the table holds more groups.
    sample_weight : array, optional
        A row of weight 3 counts as three copies.
    n_references : int
        Tables drawn for the gap statistic, each of which costs a scan. 0 leaves it out.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> rows = rng.normal(size=(150, 2)) + np.repeat([[0, 0], [8, 0], [0, 8]], 50, axis=0)
    >>> selection = choose_k(rows)
    >>> selection.best_k, selection.verdict
    (3, 'strong')
    >>> choose_k(rng.random((150, 2))).verdict
    'none'
    """
    if isinstance(estimator, Pipeline) and len(estimator) > 1:
        options = {"n_references": n_references, "random_state": random_state, "n_jobs": n_jobs}
        return _through_pipeline(X, estimator, ks, sample_weight=sample_weight, **options)
    matrix, estimator = read_for(X, estimator)
    weights = check_weights(sample_weight, len(matrix))
    asked, rng = _read_ks(ks), make_rng(random_state)
    check_count("n_references", n_references, least=0)
    check_enough_rows(asked[0] if k_parameter(estimator) else 1, matrix.values, weights)
    method = configure(estimator, random_state=new_seed(rng), n_jobs=n_jobs)
    # Each step has its own generator, so that its draws do not depend on the number of rows.
    sample_rng, survey_rng, gap_rng, verdict_rng = rng.spawn(4)

    rows, row_weights = scan_rows(matrix, weights, min(asked[-1], len(matrix)), sample_rng)
    sample = matrix.take(rows)
    seen = observations(sample, row_weights)
    found = survey(as_points(seen, survey_rng), survey_rng)
    notes = _sampling_note(matrix, weights, rows)

    final = None
    if k_parameter(method):
        asked = _automatic_ks(found, sample) if ks is None else asked
        method, fits = _scan_possible(method, sample, row_weights, asked, notes)
        k = found.n_groups
        if k in fits and (better := follow_groups(method, fits[k], found, seen)):
            fits[k] = better
            notes.append(f"At k={k}, the method was started from the groups that it had missed.")
    else:
        final = fit(method, matrix, weights)
        asked, n_references = [final.n_clusters], 0
        fits = {final.n_clusters: Fit(method, sample, row_weights, final.labels[rows])}
    fits.setdefault(1, Fit(None, sample, row_weights, np.zeros(len(rows), dtype=np.intp)))

    tried = [k for k in asked if k in fits]
    indices = index_table(method, fits, tried, n_references, gap_rng, n_jobs)
    at_groups = fits.get(found.n_groups, fits[1]).labels[seen.source]
    choice = recommend(found, indices.table["silhouette"], found.agreement(at_groups, crisp=True))
    final = final or extend_to(matrix, weights, method, fits[choice.k], choice.k)
    saving = error_saving(method, choice.k, seen, verdict_rng)
    verdict = grade(found, final.labels[rows][seen.source], saving)
    labels = {k: fits[k].labels for k in tried} | {choice.k: final.labels[rows]}
    return Selection(
        best_k=choice.k,
        reason=choice.reason,
        runners_up=choice.runners_up,
        verdict=verdict.grade,
        verdict_reason=verdict.reason,
        table=indices.table.reindex(pd.Index(asked, name="k")),
        undefined=indices.undefined,
        votes=indices.votes,
        elbow=errors({k: fits[k] for k in {1, *tried} - {0}}),
        labels=pd.DataFrame(labels, index=rows).rename_axis(index="row", columns="k"),
        fit=final,
        notes=notes + indices.notes,
    )


def _through_pipeline(X: Any, pipeline: Pipeline, ks: Any, **options: Any) -> Selection:
    """Judge the last step on the table as the earlier steps hand it over."""
    front = clone(pipeline[:-1])
    table = X.filled().values if isinstance(X, Matrix) else X
    selection = choose_k(front.fit_transform(table), pipeline[-1], ks, **options)
    whole = Pipeline([*front.steps, (pipeline.steps[-1][0], selection.estimator)])
    matrix, _ = read_for(X, pipeline)
    return replace(selection, fit=replace(selection.fit, estimator=whole, matrix=matrix))


def _read_ks(ks: int | Iterable[int] | None) -> list[int]:
    wanted = USUAL_KS if ks is None else ks
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        return [check_count("ks", wanted)]
    if not (values := sorted({check_count("k", k) for k in wanted})):
        raise CoveyError(f"ks={ks!r} is empty. Give the values to try, such as range(2, 16).")
    return values


def _automatic_ks(found: Survey, sample: Matrix) -> list[int]:
    top = count_distinct(sample.values, None, enough=max(USUAL_KS[-1], found.n_lumps + 1))
    return list(range(USUAL_KS[0], top + 1))


def _scan_possible(
    method: Any, sample: Matrix, weights: Floats | None, asked: list[int], notes: list[str]
) -> tuple[Any, dict[int, Fit]]:
    """Scan k=1 and every k asked for that the rows allow. Return the method as it was run."""
    n_distinct = count_distinct(sample.values, None, enough=asked[-1])
    possible = [k for k in asked if k <= n_distinct] or asked[:1]
    if len(possible) < len(asked):
        notes.append(f"There are only {n_distinct} distinct rows, so no larger k was tried.")
    method = with_one_fuzziness(method, sample, weights, possible[-1])
    fits, refusals = scan(method, sample, weights, sorted({1, *possible}))
    if refused := [k for k in possible if k in refusals]:
        if refused == possible:
            raise refusals[refused[0]]
        notes.append(
            f"The method failed at k={', '.join(map(str, refused))}: {refusals[refused[0]]}"
        )
    return method, fits


def _sampling_note(matrix: Matrix, weights: Floats | None, rows: Ints) -> list[str]:
    if len(usable_rows(matrix, weights)) == len(rows):
        return []
    return [
        f"k, the indices and the verdict were judged on a sample of {len(rows):,} rows that "
        "keeps small, far groups. The clusters were then fitted on all the rows."
    ]
