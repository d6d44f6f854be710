"""The analysis of a table in parts, on a Dask cluster."""
