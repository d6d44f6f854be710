"""Lays out an analysis as one HTML file that works offline."""

from functools import cache
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from covey.explain.shorten import shorten
from covey.plot.analysis import AnalysisLike
from covey.plot.axes import column_title
from covey.plot.inputs import subject_of
from covey.plot.text import number, percent
from covey.plot.theme import TEMPLATE, ink_on
from covey.report.cards import MOST_CARDS, make_cards
from covey.report.embedding import as_json
from covey.report.exhibits import make_sections
from covey.report.explorer import make_explorer
from covey.report.privacy import safe_code, without_individuals
from covey.report.tables import center_table, column_table, index_table
from covey.table.wording import counted

LARGEST_PAGE = 8_000_000
# What text and tables need at their limits. Figures get the rest.
_ROOM_FOR_TEXT = 1_000_000
_MOST_NOTES = 100


def render(analysis: AnalysisLike, include_rows: bool = True) -> str:
    """Return the report. Without `include_rows` it holds no row's name or values."""
    subject = subject_of(analysis)
    if not include_rows:
        subject = without_individuals(analysis, subject)
    library = get_plotlyjs()
    explorer = as_json(make_explorer(subject))
    room = LARGEST_PAGE - _ROOM_FOR_TEXT - len(library.encode()) - len(explorer.encode())
    notes = list(analysis.notes if include_rows else analysis.general_notes)
    page = _environment().get_template("page.html")
    return page.render(
        analysis=analysis,
        subject=subject,
        cards=make_cards(analysis, subject),
        most_cards=MOST_CARDS,
        sections=make_sections(analysis, subject, room),
        explorer=explorer,
        centers=center_table(analysis, subject),
        indices=index_table(analysis.selection),
        columns=column_table(analysis, subject),
        reproduce=safe_code(analysis, subject),
        notes=notes[:_MOST_NOTES],
        n_notes=len(analysis.notes),
        theme=as_json(TEMPLATE),
        library=Markup(library),
        version=version("covey"),
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("covey.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shown = (column_title, counted, ink_on, number, percent, shorten)
    environment.filters |= {function.__name__: function for function in shown}
    return environment
