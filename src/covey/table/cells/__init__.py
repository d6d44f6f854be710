"""What the cells of one column mean: numbers, dates, levels or blanks."""
