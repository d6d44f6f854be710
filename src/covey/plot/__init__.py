"""One function for each figure. Each returns a Plotly figure.

The first two arguments are always `data` and `labels`:

- an `Analysis`;
- a table, alone or with its labels: an array, a column's name or an estimator fitted on it;
- a fitted result alone, where the figure needs no rows: a tree, a map, or what `choose_k` or
  `stability` returns.

Above a few thousand rows, figures sample within each cluster and say so.
"""

from covey.plot import (
    choice,
    columns,
    components,
    levels,
    maps,
    points,
    profiles,
    quality,
    spreads,
    teaching,
    trees,
)
from covey.plot.chart import figure

__all__ = [
    "correlations",
    "dendrogram",
    "densities",
    "elbow",
    "flow",
    "gap",
    "importance",
    "index_by_k",
    "kmeans_steps",
    "level_shares",
    "map_clusters",
    "map_codes",
    "map_column",
    "map_counts",
    "map_quality",
    "map_rows",
    "map_training",
    "map_u_matrix",
    "memberships",
    "pairs",
    "pairs_panel",
    "profile_heatmap",
    "projection",
    "scatter",
    "scatter_3d",
    "silhouette",
    "sizes",
    "stability",
    "votes",
]

elbow = figure(choice.elbow)
flow = figure(choice.flow)
gap = figure(choice.gap)
index_by_k = figure(choice.index_by_k)
votes = figure(choice.votes)
correlations = figure(columns.correlations)
pairs = figure(columns.pairs)
pairs_panel = figure(columns.pairs_panel)
projection = figure(components.projection)
map_clusters = figure(maps.map_clusters)
map_codes = figure(maps.map_codes)
map_column = figure(maps.map_column)
map_counts = figure(maps.map_counts)
map_quality = figure(maps.map_quality)
map_rows = figure(maps.map_rows)
map_training = figure(maps.map_training)
map_u_matrix = figure(maps.map_u_matrix)
scatter = figure(points.scatter)
scatter_3d = figure(points.scatter_3d)
importance = figure(profiles.importance)
profile_heatmap = figure(profiles.profile_heatmap)
sizes = figure(profiles.sizes)
memberships = figure(quality.memberships)
silhouette = figure(quality.silhouette)
stability = figure(quality.stability)
densities = figure(spreads.densities)
level_shares = figure(levels.level_shares)
kmeans_steps = figure(teaching.kmeans_steps)
dendrogram = figure(trees.dendrogram)
