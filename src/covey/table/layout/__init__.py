"""Where the table lies among the titles, units, totals and footnotes of a file."""
