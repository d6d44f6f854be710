"""The analysis of a table in parts, on a Dask cluster."""

from importlib.util import find_spec

from covey.errors import CoveyError

if not all(map(find_spec, ["dask", "distributed", "cryptography"])):
    raise CoveyError(
        "A folder, a glob, a very large file or --scheduler needs Dask. Install Covey with its "
        "extra: pip install '.[dask]'."
    )
