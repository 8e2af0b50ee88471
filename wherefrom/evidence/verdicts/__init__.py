"""Verdicts: whether the sources support a statement, and what in them says otherwise."""
