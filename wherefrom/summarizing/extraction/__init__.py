"""OCCAMS-style extracts."""
