"""Each command's arguments and options, as a class that Typer fills in.

A group that commands share is a base class. Help lists the last base's options first.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from covey.methods.registry import METHODS

Text = str | None
Texts = list[str] | None

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier results.")]
Scheduler = Annotated[
    Text, Option(metavar="ADDRESS", help="The Dask cluster for a table in many files.")
]
Roles = Annotated[
    Texts,
    Option(
        metavar="COLUMN=ROLE",
        help="number, category, ordered, date, identifier, text, or 'low<mid<high'. Repeatable.",
    ),
]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """A table, and how to read it."""

    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A table: CSV, TSV, text, Excel, ods, Parquet, Stata or SPSS; "
            "- for standard input.",
        ),
    ]
    sheet: Annotated[
        Text, Option(metavar="NAME", help="A sheet's name, or its position from 0.")
    ] = None
    sep: Annotated[
        Text, Option(metavar="CHAR", help="The separator, such as ';', 'tab' or 'whitespace'.")
    ] = None
    encoding: Annotated[Text, Option(metavar="NAME", help="The encoding, such as cp1252.")] = None
    decimal: Annotated[Text, Option(metavar="CHAR", help="The decimal mark: '.' or ','.")] = None
    header: Annotated[
        Text, Option(metavar="ROW", help="The row of column names, from 0; or 'none'.")
    ] = None
    dayfirst: Annotated[
        bool | None,
        Option("--dayfirst/--monthfirst", help="How to read a date such as 01/02/2024."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class Clustering:
    """The columns and the method."""

    k: Annotated[
        str, Option("-k", metavar="N", help="The number of clusters, or a range such as 3-8.")
    ] = "auto"
    method: Annotated[str, Option(metavar="NAME", help=f"One of: auto, {', '.join(METHODS)}.")] = (
        "auto"
    )
    option: Annotated[
        Texts,
        Option(
            "--option",
            metavar="NAME=VALUE",
            help="A parameter of the method, such as linkage=average. Repeatable.",
        ),
    ] = None
    column: Annotated[
        Texts, Option("--column", "-c", metavar="COLUMN", help="Cluster only these. Repeatable.")
    ] = None
    ignore: Annotated[
        Texts, Option(metavar="COLUMN", help="Do not cluster this one. Repeatable.")
    ] = None
    role: Roles = None
    column_weight: Annotated[
        Texts,
        Option(metavar="COLUMN=WEIGHT", help="How much a column counts; 1 is usual. Repeatable."),
    ] = None
    row_weight: Annotated[
        Text, Option(metavar="COLUMN", help="The column that says how much each row counts.")
    ] = None
    scale: Annotated[
        Literal["standard", "robust", "range", "none"], Option(help="How to scale the numbers.")
    ] = "standard"
    log: Annotated[
        Texts, Option(metavar="COLUMN", help="Take this skewed column's logarithm. Repeatable.")
    ] = None
    seed: Annotated[
        int, Option(min=0, metavar="N", help="The same seed gives the same result.")
    ] = 0
    jobs: Annotated[
        int | None, Option(metavar="N", help="The number of threads. By default, every core.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class Analyze(Reading, Clustering):
    """Find the clusters; write a report, the labels and a model."""

    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Where to write. By default NAME-clusters."),
    ] = None
    overwrite: Overwrite = False
    table_format: Annotated[
        Literal["csv", "xlsx", "parquet"] | None,
        Option(
            "--format", help="The labelled table's format. By default csv, or a workbook's xlsx."
        ),
    ] = None
    no_rows: Annotated[
        bool, Option("--no-rows", help="Keep individual rows out of the report.")
    ] = False
    json: Json = False
    scheduler: Scheduler = None


@dataclass(frozen=True, kw_only=True)
class _SavedModel:
    """A base of its own, so that MODEL comes before FILE."""

    model: Annotated[
        Path, Argument(metavar="MODEL", help="A model.json from 'covey analyze', or its folder.")
    ]


@dataclass(frozen=True, kw_only=True)
class Predict(Reading, _SavedModel):
    """Label new rows with a saved model."""

    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .tsv, .xlsx or .parquet file. By default, CSV goes to standard output.",
        ),
    ] = None
    overwrite: Overwrite = False
    scheduler: Scheduler = None


@dataclass(frozen=True, kw_only=True)
class Describe(Reading):
    """Show each column's role and values, and the correlations."""

    role: Roles = None
    correlation: Annotated[
        Literal["pearson", "spearman", "kendall"], Option(help="The kind of correlation.")
    ] = "pearson"
    json: Json = False


@dataclass(frozen=True, kw_only=True)
class ChooseK(Reading, Clustering):
    """Recommend a number of clusters, and show the evidence."""

    json: Json = False
