"""Tutorial 2. Fuzzy c-means with its plots and validity indices."""

import sys
from pathlib import Path

import covey

path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("data") / "iris.csv"
table = covey.read_table(path).select_dtypes("number").drop(columns="Gender", errors="ignore")
print(covey.describe(table), end="\n\n")

# Any three different rows can be the first centres. These are the ones that R drew for anemia.
start = table.iloc[[row % len(table) for row in (722, 106, 193)]]
fit = covey.FuzzyCMeans(3, m=2, init=start).fit(table)
print(fit.summary(), end="\n\n")
print(f"ppclust's MAD: {fit.summary()['Mean absolute change'] * table.shape[1] ** 2:.7g}")

# Five starts show whether that is the best optimum, and how far the best start's centres moved.
summary = covey.FuzzyCMeans(3, m=2, n_init=5, random_state=0).fit(table).summary()
print(summary["Starts"])
for heading in "Initial centres", "Change in the centres":
    print(f"\nBest start: {heading}\n{summary[heading].to_string(float_format='{:.7g}'.format)}")
for heading in "RMSD of the centres", "Mean absolute change":
    print(f"Best start: {heading} {summary[heading]:.7g}")

# Crisp clusters have a low partition entropy (pe) and Xie-Beni (xb), and high pc, mpc and sil_f.
indices = covey.metrics.fuzzy_indices(table, fit.memberships_, fit.cluster_centers_, fit.m_)
print("", indices.to_string(float_format="{:.7g}".format), sep="\n")

figures = {
    "pairs": covey.plot.pairs(table, fit),
    "hulls": covey.plot.projection(table, fit, outline="hull"),
    "ellipses": covey.plot.projection(table, fit, outline="spanning", center_lines=True),
    "memberships": covey.plot.memberships(table, fit),
}
for name, figure in figures.items():
    figure.write_html(f"fuzzy-{name}.html")
