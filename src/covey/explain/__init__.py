"""Descriptions, profiles, rules and projections: numbers only."""
