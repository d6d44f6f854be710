"""The summary of a fuzzy c-means fit, with the figures that R's ppclust prints."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from covey.explain.summary import Summary
from covey.methods.centers.tables import by_column, quartiles_by_cluster

if TYPE_CHECKING:
    from covey.methods.fuzzy.estimator import FuzzyCMeans

_ROWS_SHOWN = 5


def summarize(fit: "FuzzyCMeans") -> Summary:
    centers, k = fit.cluster_centers_, len(fit.cluster_centers_)
    change = centers - fit.initial_centers_
    shares, labels = np.asarray(fit.memberships_), np.asarray(fit.labels_)
    dunn = float(np.nanmean(np.einsum("rc,rc->r", shares, shares)))
    within = float(fit.within_ss_.sum())
    facts = {
        "m": fit.m_,
        "Objective": fit.objective_,
        "Iterations": fit.n_iter_,
        "Converged": fit.converged_,
        "Best start": fit.best_start_,
        "RMSD of the centres": float(np.sqrt((change**2).sum() / k)),
        "Mean absolute change": float(np.abs(change).mean()),
        "Dunn's coefficient": dunn,
        "Normalised Dunn's coefficient": (k * dunn - 1) / (k - 1) if k > 1 else np.nan,
        "Within clusters": within,
        "Between clusters": fit.between_ss_,
        "Between / (between + within), %": 100 * fit.between_ss_ / (fit.between_ss_ + within or 1),
    }
    shown = np.union1d(np.arange(len(shares))[:_ROWS_SHOWN], np.arange(len(shares))[-_ROWS_SHOWN:])
    starts = {"objective": fit.start_objectives_, "iterations": fit.start_iterations_}
    clusters = {"size": fit.sizes_, "within_ss": fit.within_ss_}
    between = [((centers - center) ** 2).sum(axis=1) for center in centers]
    tables = {
        "Clusters": pd.DataFrame(clusters).rename_axis("cluster"),
        "Starts": pd.DataFrame(starts).rename_axis("start"),
        "Initial centres": by_column(fit.initial_centers_, fit.columns_),
        "Centres": by_column(centers, fit.columns_),
        "Change in the centres": by_column(change, fit.columns_),
        "Squared distances between centres": pd.DataFrame(between).rename_axis("cluster"),
        "Memberships, first and last rows": pd.DataFrame(shares[shown], shown).rename_axis("row"),
        "Memberships of each cluster's own rows": quartiles_by_cluster(shares.max(axis=1), labels),
    }
    return Summary(f"Fuzzy c-means with {k} clusters", facts, tables)
