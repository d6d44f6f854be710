"""File to typed table, table to feature matrix and back, and table to file."""
