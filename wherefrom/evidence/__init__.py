"""Linking statements to the source sentences that they came from."""
