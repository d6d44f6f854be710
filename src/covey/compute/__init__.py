"""Runs kernels over blocks of rows and adds the results in block order."""
