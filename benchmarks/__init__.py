"""Benchmarks of speed and of the choice of k. They are not part of the tests."""
