"""Reads a rendered report."""

import re


def own_text(html):
    """Drop the scripts' code, and keep the page and its data."""
    return re.sub(r"<script>.*?</script>", "", html, flags=re.DOTALL)
