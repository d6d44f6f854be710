"""Tutorial 4. K-prototypes on mixed customers: profile, facets, 3D and silhouette over k."""

import sys
from pathlib import Path

import covey

path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("data") / "customers.csv"
table = covey.read_table(path).select_dtypes(exclude="datetime")
identifier = table.columns[0]
table[identifier] = table[identifier].rank()  # As a running number, it looks like a measurement.


def fit(rows, k):
    """Return k-prototypes and its silhouette, on the method's own distance."""
    model = covey.KPrototypes(k, random_state=0).fit(rows)
    return model, covey.metrics.silhouette_score(rows, model.labels_, metric=model.distance_)


# A prototype is the mean of each number and the commonest level of each category.
four = [[30, 77, "Male"], [35, 80, "Female"], [27, 55, "Male"], [41, 85, "Male"]]
print(f"The prototype of four customers:\n{covey.KPrototypes(1).fit(four).prototypes_}\n")

# An estimator clusters whatever it is given, the identifier included.
model, _ = fit(table, 3)
print(model.summary(), end="\n\n")
print(*(f"k={k}: silhouette {fit(table, k)[1]:.7g}" for k in range(2, 7)), sep="\n")

# Left in the table, an earlier answer flatters the score.
for k in 3, 4:
    again, score = fit(table.assign(answer=model.labels_.astype(str)), k)
    print(f"\nk={k}, with the answer as a column: gamma {again.gamma_:.7g}, silhouette {score:.7g}")
    print(again.summary()["Clusters"])

x, y, z = table.select_dtypes("number").columns[1:4]
facet = table.select_dtypes(exclude="number").columns[0]
covey.plot.scatter(table, model, x=y, y=z, facet=facet).write_html("mixed-facets.html")
covey.plot.scatter_3d(table, model, x=x, y=y, z=z).write_html("mixed-3d.html")

# analyze leaves the identifier out, scales the numbers and chooses k.
analysis = covey.analyze(path)
print(f"\nWithout {identifier}:\n\n{analysis}\n\nRows by cluster, with and without it:")
print(analysis.labels.groupby(model.labels_).value_counts().unstack(fill_value=0))
