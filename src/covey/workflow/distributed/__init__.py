"""The analysis of a table in parts, on a Dask cluster."""

from importlib.util import find_spec

from covey.errors import CoveyError

if not (find_spec("dask") and find_spec("distributed")):
    raise CoveyError(
        "A folder, a glob, a very large file or --scheduler needs Dask. Install Covey with its "
        "extra: pip install '.[dask]'."
    )
