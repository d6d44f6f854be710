"""Rebuild docs/gallery.md and its images from the tables in examples/data.

Needs kaleido, Playwright, Pillow and a Chromium on the PATH.
"""

import inspect
import shutil
import tempfile
from pathlib import Path

import plotly.io
from PIL import Image
from playwright.sync_api import sync_playwright

DOCS = Path(__file__).parent
IMAGES = DOCS / "images"

SETUP = """\
import covey
from covey import plot

customers = covey.analyze("examples/data/customers.csv")
iris = covey.read_table("examples/data/iris.csv")
fuzzy = covey.analyze(iris, k=3, method="fuzzy", ignore=["Species"])
tree = covey.analyze("examples/data/utilities.csv", k=4, method="hierarchical")
hexagons = covey.SelfOrganizingMap(shape=(6, 8), topology="hexagonal")
som = covey.analyze(iris, k=3, method=hexagons, ignore=["Species"])
points = covey.read_table("examples/data/abcdef.csv")
by_hand = covey.KMeans(2, init=[[1, 1], [1.5, 1.5]], trace=True).fit(points[["X1", "X2"]])
"""

CALLS = {
    "The data": ["pairs_panel(iris)", "correlations(tree)"],
    "Clusters": [
        'scatter(customers, x="age", y="income", ellipses=True)',
        'scatter(customers, x="age", y="income", facet="plan", centers=False)',
        'scatter(points, by_hand, new_row={"X1": 2, "X2": 3})',
        "pairs(fuzzy)",
        "scatter_3d(customers)",
    ],
    "Projection": [
        "projection(customers, arrows=True)",
        'projection(tree, outline="spanning", center_lines=True)',
    ],
    "Profiles": [
        "sizes(customers)",
        'sizes(customers, kind="pie")',
        "densities(fuzzy)",
        "densities(customers, facets=True)",
        "level_shares(customers)",
        "profile_heatmap(customers)",
        "importance(customers)",
    ],
    "Quality": ["silhouette(customers)", "memberships(fuzzy)", "stability(tree)"],
    "Choosing k": [
        "elbow(customers)",
        "gap(customers)",
        'index_by_k(customers, index="silhouette")',
        "votes(customers)",
        "flow(customers)",
    ],
    "Trees": ["dendrogram(tree)"],
    "Maps": [
        "map_codes(som)",
        "map_counts(som)",
        "map_quality(som)",
        'map_column(som, column="Petal.Length")',
        "map_u_matrix(som)",
        "map_clusters(som)",
        "map_rows(som)",
        "map_training(som)",
    ],
    "Teaching": ["kmeans_steps(points, by_hand)"],
}


def main():
    IMAGES.mkdir(exist_ok=True)
    names = {}
    exec(SETUP.replace('"examples/', f'"{DOCS.parent.as_posix()}/examples/'), names)
    page = [
        "# Gallery",
        "Every figure in `covey.plot`. [The report and figures](report.md) says what they take. "
        "`make gallery` rebuilds this page.",
        f"```python\n{SETUP}```",
    ]
    figures = {}
    for heading, calls in CALLS.items():
        page.append(f"## {heading}")
        for call in calls:
            name = call.partition("(")[0]
            image = IMAGES / f"{name}.png"
            if image in figures:
                image = image.with_stem(f"{name}_{sum(name in p.stem for p in figures) + 1}")
            else:
                page += [
                    f"### {name}",
                    inspect.getdoc(getattr(names["plot"], name)).splitlines()[0],
                ]
            figures[image] = eval(f"plot.{call}", names)
            page += [f"```python\nplot.{call}\n```", f"![{name}](images/{image.name})"]
    heights = [figure.layout.height for figure in figures.values()]
    plotly.io.write_images(list(figures.values()), list(figures), width=760, height=heights)
    photograph(names["customers"], IMAGES / "report.png")
    for image in figures:
        Image.open(image).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(image)
    (DOCS / "gallery.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")


def photograph(analysis, image):
    """Save a picture of the top of a report."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder) / "report.html"
        analysis.to_html(report)
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1200, "height": 1075})
        page.goto(report.as_uri())
        page.screenshot(path=image)


if __name__ == "__main__":
    main()
