"""Tutorial 5. Customer segments by k-means, three ways to choose k, and a map of the customers."""

import sys
from pathlib import Path

import covey

path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("data") / "customers.csv"
table = covey.read_table(path).iloc[:, 1:].select_dtypes("number")  # The first is an identifier.

# Four segments that start as good, very good, ordinary and top customers; then three, without the
# last column. Nothing is scaled yet, so money decides.
start = table.quantile([0.75, 0.95, 0.25, 0.99])
print(covey.KMeans(4, init=start, algorithm="hartigan").fit(table).summary(), end="\n\n")
print(covey.KMeans(3, random_state=0).fit(table.iloc[:, :-1]).summary(), end="\n\n")

scaled = covey.Scaler().fit_transform(table)
print(covey.describe(table), scaled.head().round(3), sep="\n\n")

# The elbow of the error, the gap statistic, and the votes of thirty indices.
selection = covey.choose_k(scaled)
print(f"\n{selection}\n")

som = covey.SelfOrganizingMap(selection.best_k, shape=(8, 8), random_state=0).fit(scaled)
print(som.summary(), covey.profile(table, som.labels_), sep="\n\n")

figures = {
    "elbow": covey.plot.elbow(selection),
    "gap": covey.plot.gap(selection),
    "votes": covey.plot.votes(selection),
    "codes": covey.plot.map_codes(som),
    "u-matrix": covey.plot.map_u_matrix(som),
    "clusters": covey.plot.map_clusters(som),
}
for name, figure in figures.items():
    figure.write_html(f"segments-{name}.html")
