"""Findings as tables, charts and a report."""
