"""One module for each group of races; each has a generator `races()`."""
