"""Tutorial 3. K-means by hand, a new point, then distances and trees, raw and scaled."""

import sys
from pathlib import Path

import covey

data = Path(__file__).with_name("data")
path = sys.argv[1] if len(sys.argv) > 1 else data / "utilities.csv"
tables = map(covey.read_table, [data / "abcd.csv", data / "abcdef.csv", path])
four, six, firms = (table.set_index(table.columns[0]).select_dtypes("number") for table in tables)

by_hand = covey.KMeans(2, init=four.loc[["A", "B"]], algorithm="lloyd", trace=True).fit(four)
for number, step in enumerate(by_hand.trace_, 1):
    print(f"Iteration {number}. Distances to the centres:\n{step.distances.T.round(6)}")
    print(f"Labels {step.labels}, new centres {step.new_centers.round(6).tolist()}")
    print(f"Squared error {step.error:.6g}\n")
print(by_hand.summary(), end="\n\n")
covey.plot.kmeans_steps(four, by_hand).write_html("kmeans-steps.html")

fit = covey.KMeans(2, init=[[1, 1], [5, 5]], algorithm="hartigan").fit(six)
new = six.iloc[:1] * 0 + 2
print(fit.summary(), f"Labels {fit.labels_}", sep="\n\n")
print(f"The point (2, 2) is at {fit.transform(new)[0]}, so it joins cluster {fit.predict(new)[0]}.")

# Unscaled, the column with the largest numbers decides the distances almost alone.
two_columns = firms[["Sales", "Fuel_Cost"]] if "Fuel_Cost" in firms else firms
scale = covey.Scaler().fit_transform
versions = {"four": four, "six": six, "six-scaled": scale(six)}
versions |= {"firms": firms, "firms-scaled": scale(two_columns)}
for name, table in versions.items():
    distances = covey.distance_matrix(table).iloc[:7, :7]
    print(f"\nDistances: {name}\n{distances.to_string(float_format='{:.8g}'.format)}")
    for linkage in "single", "average":
        tree = covey.Hierarchical(linkage=linkage).fit(table)
        print(f"Heights, {linkage} linkage: {tree.linkage_matrix_[:, 2].round(4)}")
    covey.plot.dendrogram(tree).write_html(f"tree-{name}.html")
