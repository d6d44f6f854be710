"""Tutorial 1. Fuzzy c-means on a workbook of measurements: describe, correlate, several starts."""

import sys
from pathlib import Path

import covey

path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("data") / "iris.xlsx"
table = covey.read_table(path).select_dtypes("number")
print(covey.describe(table), end="\n\n")
covey.plot.pairs_panel(table.iloc[:, :4]).write_html("measurements-pairs.html")

# Any five different rows can be the first centres. These are the ones that R drew for the wines.
good, poor = [853, 1400, 1077, 1143, 1288], [284, 139, 1342, 1079, 1003]
starts = [table.iloc[[row % len(table) for row in rows]] for rows in (good, poor)]
first, second = (covey.FuzzyCMeans(5, m=2, init=start).fit(table) for start in starts)
print(first.summary(), end="\n\n")
print(f"ppclust's MAD: {first.summary()['Mean absolute change'] * table.shape[1] ** 2:.7g}")

# Another start can end in a worse optimum, so try several and keep the best.
print(f"Objective from another start: {second.objective_:.7g}")
best = covey.FuzzyCMeans(5, m=2, n_init=5, random_state=0).fit(table)
summary = best.summary()
print(summary["Starts"], f"Best of five starts: {best.objective_:.7g}", sep="\n")

# How far the centres moved in the best start. R measures from the last start's centres instead.
for heading in "Initial centres", "Change in the centres":
    print(f"\nBest start: {heading}\n{summary[heading].to_string(float_format='{:.7g}'.format)}")
for heading in "RMSD of the centres", "Mean absolute change":
    print(f"Best start: {heading} {summary[heading]:.7g}")
