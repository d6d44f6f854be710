"""Recommends a number of clusters, and says whether they are real."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from covey.arrays import Ints
from covey.errors import CoveyError, check_count
from covey.methods.checks import check_enough_rows, make_rng
from covey.selection.candidates import USUAL_KS, scan_candidates, sole_candidate
from covey.selection.estimators import configure, k_parameter, new_seed, read_for
from covey.selection.indices import index_table
from covey.selection.recommend import recommend
from covey.selection.result import Selection
from covey.selection.sample import draw_sample
from covey.selection.survey import survey
from covey.selection.verdict import judge
from covey.table.matrix import Matrix
from covey.table.weights import check_weights

_DOMINANT = 0.9


def choose_k(
    X: Any,
    estimator: Any = None,
    ks: int | Iterable[int] | None = USUAL_KS,
    *,
    sample_weight: Any = None,
    subjects: Any = None,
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
    subjects : array, optional
        Whose each row is, where a customer or a patient has several that are much alike. The
        search for groups then counts each subject once, whatever its weight.
    n_references : int
        Tables drawn for the gap statistic, each of which costs a scan. 0 leaves it out.
    random_state, n_jobs
        The seed, and the threads (None is every core), unless the estimator has its own.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> rows = rng.normal(size=(150, 2)) + np.repeat([[0, 0], [8, 0], [0, 8]], 50, axis=0)
    >>> selection = choose_k(rows)
    >>> selection.best_k, selection.verdict
    (3, 'strong')
    >>> choose_k(rng.random((150, 2))).verdict
    'none'
    """
    if isinstance(estimator, Pipeline) and len(estimator) > 1:
        by_row = {"sample_weight": sample_weight, "subjects": subjects}
        options = {"n_references": n_references, "random_state": random_state, "n_jobs": n_jobs}
        return _through_pipeline(X, estimator, ks, **by_row, **options)
    matrix, estimator = read_for(X, estimator)
    weights = check_weights(sample_weight, len(matrix))
    asked, rng = _read_ks(ks), make_rng(random_state)
    check_count("n_references", n_references, least=0)
    check_enough_rows(asked[0] if k_parameter(estimator) else 1, matrix.values, weights)
    method = configure(estimator, random_state=new_seed(rng), n_jobs=n_jobs)
    # Each step has its own generator, so that its draws do not depend on the number of rows.
    sample_rng, survey_rng, gap_rng, verdict_rng = rng.spawn(4)

    sample = draw_sample(matrix, weights, sample_rng, largest_k=asked[-1])
    whose = None if subjects is None else _read_subjects(subjects, len(matrix))[sample.rows]
    found = survey(sample.matrix, sample.weights, survey_rng, whose)
    if k_parameter(method):
        candidates = scan_candidates(method, None if ks is None else asked, sample, found)
    else:
        candidates = sole_candidate(method, matrix, weights, sample)
    indices = index_table(candidates, n_references, gap_rng, n_jobs)
    at_groups = candidates.fits.get(found.n_groups, candidates.fits[1]).labels
    widths = indices.table.loc[candidates.fitted_ks, "silhouette"]
    choice = recommend(found, widths, found.agreement(at_groups, crisp=True))

    final = candidates.final_fit(choice.k, matrix, weights)
    final.release_warnings()
    labels = {k: candidates.fits[k].labels for k in candidates.fitted_ks}
    labels[choice.k] = final.labels[sample.rows]
    verdict = judge(candidates.method, labels[choice.k], found, verdict_rng)
    notes = [*sample.notes, *candidates.notes, *indices.notes, *_scale_notes(X, sample.matrix)]
    if choice.k >= found.n_groups and found.swallows_a_group(labels[choice.k]):
        notes.append(
            "A small group lies apart from the rest, but this method gains more by splitting a "
            "large one than by giving it a cluster. Try another, such as single linkage."
        )
    return Selection(
        best_k=choice.k,
        reason=choice.reason,
        runners_up=choice.runners_up,
        verdict=verdict.grade,
        verdict_reason=verdict.reason,
        table=indices.table,
        undefined=indices.undefined,
        votes=indices.votes,
        elbow=candidates.elbow(),
        labels=pd.DataFrame(labels, index=sample.rows).rename_axis(index="row", columns="k"),
        fit=final,
        notes=notes,
    )


def _through_pipeline(X: Any, pipeline: Pipeline, ks: Any, **options: Any) -> Selection:
    """Judge the last step on the table as the earlier steps hand it over."""
    front = clone(pipeline[:-1])
    table = X.filled().values if isinstance(X, Matrix) else X
    selection = choose_k(front.fit_transform(table), pipeline[-1], ks, **options)
    whole = Pipeline([*front.steps, (pipeline.steps[-1][0], selection.estimator)])
    matrix, _ = read_for(X, pipeline)
    return replace(selection, fit=replace(selection.fit, estimator=whole, matrix=matrix))


def _scale_notes(X: Any, matrix: Matrix) -> list[str]:
    """Point out a column that drowns the others. A `Matrix` has been scaled as its user asked."""
    numbers = matrix.select(np.flatnonzero(~matrix.is_category).tolist())
    if isinstance(X, Matrix) or len(numbers.columns) < 2:
        return []
    variances = numbers.filled().values.var(axis=0)
    if variances.max() <= _DOMINANT * variances.sum():
        return []
    return [
        f"Column {numbers.names[variances.argmax()]!r} holds "
        f"{variances.max() / variances.sum():.0%} of the variance, so it all but decides the "
        "distances. If that is not meant, use covey.Scaler first, or covey.analyze."
    ]


def _read_subjects(subjects: Any, n_rows: int) -> Ints:
    """Number the subjects. Each row with a blank is one of its own."""
    if np.shape(subjects) != (n_rows,):
        raise CoveyError(f"subjects has shape {np.shape(subjects)}, but there are {n_rows} rows.")
    codes, _ = pd.Series(np.asarray(subjects)).factorize()
    return np.where(codes < 0, n_rows + np.arange(n_rows), codes)


def _read_ks(ks: int | Iterable[int] | None) -> list[int]:
    wanted = USUAL_KS if ks is None else ks
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        return [check_count("ks", wanted)]
    if not (values := sorted({check_count("k", k) for k in wanted})):
        raise CoveyError(f"ks={ks!r} is empty. Give the values to try, such as range(2, 16).")
    return values
