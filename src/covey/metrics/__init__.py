"""Validity indices of a given partition."""
