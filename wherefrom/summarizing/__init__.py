"""Extractive, abstractive and hybrid summaries, and their content scores."""
