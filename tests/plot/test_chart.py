import plotly.io
import pytest

from covey import plot
from tests.reference import EXAMPLE_DATA


@pytest.mark.usefixtures("chromium")
def test_a_figure_exports_to_png_svg_and_pdf(tmp_path, monkeypatch):
    (tmp_path / "empty.js").touch()  # Or Kaleido would fetch MathJax from the web.
    monkeypatch.setattr(plotly.io.defaults, "mathjax", str(tmp_path / "empty.js"))
    figure = plot.projection(EXAMPLE_DATA / "iris.csv", "Species")
    png, svg, pdf = paths = [tmp_path / f"figure.{kind}" for kind in ("png", "svg", "pdf")]
    plotly.io.write_images([figure] * 3, paths, format=["png", "svg", "pdf"])
    assert png.read_bytes().startswith(b"\x89PNG")
    assert "versicolor" in svg.read_text(encoding="utf-8")
    assert pdf.read_bytes().startswith(b"%PDF")
