"""Keeps the stored statistics equal to the log. docs/statistics.md describes the stages."""
