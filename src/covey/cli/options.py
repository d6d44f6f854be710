"""The command's arguments and options, each declared once."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from covey.methods.registry import METHODS

Texts = list[str] | None

File = Annotated[
    str,
    Argument(
        metavar="FILE",
        help="A table: CSV, TSV, text, Excel, ods, Parquet, Stata or SPSS; - for standard input.",
    ),
]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model.json from 'covey analyze'.")]

# Reading
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="A sheet's name, or its position from 0.")
]
Sep = Annotated[
    str | None, Option(metavar="CHAR", help="The separator, such as ';', 'tab' or 'whitespace'.")
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The encoding, such as cp1252.")]
Decimal = Annotated[str | None, Option(metavar="CHAR", help="The decimal mark: '.' or ','.")]
Header = Annotated[
    str | None, Option(metavar="ROW", help="The row of column names, from 0; or 'none'.")
]
DayFirst = Annotated[
    bool | None, Option("--dayfirst/--monthfirst", help="How to read a date such as 01/02/2024.")
]

# Columns
Column = Annotated[
    Texts, Option("--column", "-c", metavar="COLUMN", help="Cluster only these. Repeatable.")
]
Ignore = Annotated[Texts, Option(metavar="COLUMN", help="Do not cluster this one. Repeatable.")]
Role = Annotated[
    Texts,
    Option(
        metavar="COLUMN=ROLE",
        help="number, category, ordered, date, identifier, text, or 'low<mid<high'. Repeatable.",
    ),
]
ColumnWeight = Annotated[
    Texts, Option(metavar="COLUMN=WEIGHT", help="How much a column counts; 1 is usual. Repeatable.")
]
RowWeight = Annotated[
    str | None, Option(metavar="COLUMN", help="The column that says how much each row counts.")
]
Scale = Annotated[
    Literal["standard", "robust", "range", "none"], Option(help="How to scale the numbers.")
]
Log = Annotated[
    Texts, Option(metavar="COLUMN", help="Take this skewed column's logarithm. Repeatable.")
]

# The method
K = Annotated[
    str, Option("-k", metavar="N", help="The number of clusters, or a range such as 3-8.")
]
Method = Annotated[str, Option(metavar="NAME", help=f"One of: auto, {', '.join(METHODS)}.")]
MethodOption = Annotated[
    Texts,
    Option(
        "--option",
        metavar="NAME=VALUE",
        help="A parameter of the method, such as linkage=average. Repeatable.",
    ),
]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same result.")]
Jobs = Annotated[
    int | None, Option(metavar="N", help="The number of threads.", show_default="every core")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="The Dask cluster for a table in many files.")
]
Correlation = Annotated[
    Literal["pearson", "spearman", "kendall"], Option(help="The kind of correlation.")
]

# Output
OutputFolder = Annotated[
    Path | None,
    Option("--output", "-o", metavar="DIR", help="Where to write.", show_default="<name>-clusters"),
]
OutputFile = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .xlsx or .parquet file to write.",
        show_default="CSV on standard output",
    ),
]
Format = Annotated[
    Literal["csv", "xlsx", "parquet"] | None,
    Option(
        "--format", help="The labelled table's format.", show_default="csv; xlsx for a workbook"
    ),
]
NoRows = Annotated[bool, Option("--no-rows", help="Keep individual rows out of the report.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier results.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
