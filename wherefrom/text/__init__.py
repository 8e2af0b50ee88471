"""Sentences, words, figures, names and dates, each defined once."""
