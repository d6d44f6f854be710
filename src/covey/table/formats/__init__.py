"""Cells out of each kind of file, and back into it."""
