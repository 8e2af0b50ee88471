"""Answers of retrieval systems: reading them, scoring their statements and citations, comparing systems."""
