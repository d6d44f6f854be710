"""How firmly rows belong to their clusters, and how well the clusters survive resampling."""

from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.metrics.silhouette import silhouette_samples
from covey.plot.axes import names_down, titled
from covey.plot.chart import Chart, sentences
from covey.plot.inputs import labels_only, subject_of
from covey.plot.marks import MOST_POINTS, upright
from covey.plot.profiles import bar_chart
from covey.plot.subject import Cluster, Sample
from covey.plot.text import label
from covey.plot.theme import translucent
from covey.selection.estimators import configure, default_estimator
from covey.selection.stability import WORDS, Stability
from covey.selection.stability import stability as measure_stability

_MOST_STEPS = 150
_LEAST_BAND = 0.035
_BAND_GAP = 0.02


def silhouette(data: Any, labels: Any = None) -> Chart:
    """Draw each row's silhouette width, in order within each cluster.

    Rows are measured as they were clustered: with an estimator's own distance, if it has one.

    Examples
    --------
    >>> from covey import plot
    >>> plot.silhouette({"x": [0, 1, 5, 6.5]}, [0, 0, 1, 1]).layout.annotations[0].text
    'mean 0.76'
    """
    subject = subject_of(data, labels).clustered()
    sample = subject.sample(MOST_POINTS)
    metric = getattr(subject.estimator, "distance_", None)
    widths = silhouette_samples(sample.matrix, sample.labels, metric)
    return _bands("Silhouette", "Silhouette width", sample, widths)


def memberships(data: Any, labels: Any = None) -> Chart:
    """Draw each row's membership of its own cluster, in order within each cluster.

    For an analysis by a method without memberships, this shows each row's confidence.

    Examples
    --------
    >>> from covey import FuzzyCMeans, plot
    >>> fitted = FuzzyCMeans(2, random_state=0).fit([[0], [1], [5], [6]])
    >>> plot.memberships(fitted).layout.title.text
    'Memberships'
    """
    subject = labels_only(data, labels)
    sample = subject.sample()
    if subject.memberships is not None:
        own = subject.memberships[sample.positions, sample.labels]
        return _bands("Memberships", "Membership of the row's own cluster", sample, own)
    if subject.analysis is None:
        raise CoveyError("These clusters have no memberships. Give a fitted FuzzyCMeans.")
    margins = subject.analysis.confidence.to_numpy()[sample.positions]
    return _bands("Confidence", "Margin to the next cluster", sample, margins)


def stability(data: Any, labels: Any = None) -> Chart:
    """Show each cluster's mean Jaccard overlap with its best match in refits on resampled rows.

    This also takes the result of `covey.stability`. Bare labels are compared with refits of the
    default method.

    Examples
    --------
    >>> from covey import KMeans, plot
    >>> ages = [[age] for age in (*range(20, 35), *range(60, 70))]
    >>> plot.stability(ages, KMeans(2).fit(ages)).data[0].text
    ('1.00 · highly stable', '1.00 · highly stable')
    """
    found, known = (data, {}) if isinstance(data, Stability) else _stability_of(data, labels)
    jaccard = found.jaccard.fillna(0)
    clusters = [known.get(j, Cluster(j, f"Cluster {j}")) for j in jaccard.index]
    details = {
        "text": [f"{j:.2f} · {words}" for j, words in zip(jaccard, found.words, strict=True)],
        "hovertext": [label(cluster.title) for cluster in clusters],
        "hovertemplate": "%{hovertext}<br><b>%{text}</b><extra></extra>",
        "textposition": "auto",
        "insidetextanchor": "start",
        "textangle": 0,
    }
    chart = bar_chart(
        "Stability",
        [label(cluster.short, 24) for cluster in clusters],
        jaccard.round(3).tolist(),
        [cluster.color for cluster in clusters],
        titled("Mean Jaccard overlap", range=[0, 1.02]),
        details,
    )
    shape, name = upright(WORDS["stable"], "stable from here")
    chart.layout |= {"shapes": [shape | {"layer": "below"}], "annotations": [name]}
    chart.layout["margin"] = {"t": 22}
    chart.note = sentences(*found.notes)
    return chart


def _stability_of(data: Any, labels: Any) -> tuple[Stability, dict[int, Cluster]]:
    subject = subject_of(data, labels).clustered()
    if subject.analysis is not None:
        return subject.analysis.stability, subject.clusters
    sample, estimator = subject.sample(), subject.estimator
    if estimator is None:
        estimator = configure(default_estimator(sample.matrix), len(subject.clusters))
    return measure_stability(sample.matrix, estimator, labels=sample.labels), subject.clusters


def _bands(title: str, axis_title: str, sample: Sample, values: Floats) -> Chart:
    """Draw each cluster's sorted values as a band, as thick as its share of the rows."""
    subject = sample.subject
    traces, ticks, middles, top, total, weight = [], [], [], 0.0, 0.0, 0
    most_steps = max(min(_MOST_STEPS, MOST_POINTS // max(len(sample.groups), 1)), 1)
    for cluster, rows in sample.groups:
        rows = rows[np.isfinite(values[rows])]
        if not cluster.is_group or not len(rows):
            continue
        size, mean = int(subject.sizes[cluster.number]), float(values[rows].mean())
        thickness = max(size / subject.n_rows, _LEAST_BAND)
        runs = np.array_split(
            rows[np.argsort(-values[rows], kind="stable")],
            max(min(len(rows) // subject.least_rows, most_steps), 1),
        )
        heights = np.array([values[run].mean() for run in runs])
        names: Any = ""
        if subject.shows_rows and len(runs) == len(rows):
            names = np.pad(sample.row_names[np.concatenate(runs)].repeat(2), 1, mode="edge")
        edges = top + np.linspace(0, thickness, len(runs) + 1)
        trace = cluster.trace(
            legend=True,
            mode="lines",
            x=np.pad(heights.repeat(2), 1).round(3),
            y=edges.repeat(2).round(5),
            line={"width": 0, "color": cluster.color},
            fill="toself",
            fillcolor=translucent(cluster.color, 0.9),
            hoveron="points",
            text=names,
            hovertemplate=f"<b>%{{text}}</b> %{{x:.2f}}<br>{label(cluster.title)}<extra></extra>",
        )
        traces.append(trace)
        ticks.append(f"<b>{cluster.tick}</b>  ({mean:.2f})")
        middles.append(top + thickness / 2)
        top, total, weight = top + thickness + _BAND_GAP, total + mean * size, weight + size
    overall = total / max(weight, 1)
    shape, name = upright(overall, f"mean {overall:.2f}")
    lowest = min((trace["x"].min() for trace in traces), default=0)
    layout = {
        "xaxis": titled(axis_title, range=[lowest - 0.02, 1.02]),
        "yaxis": names_down(ticks, middles) | {"range": [top, -_BAND_GAP]},
        "shapes": [shape],
        "annotations": [name],
        "margin": {"t": 22},
    }
    return Chart(title, traces, layout, sample.note, height=max(320, 24 * len(traces) + 80))
