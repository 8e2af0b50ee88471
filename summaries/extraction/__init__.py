"""OCCAMS-style extracts. Nothing here knows of Django."""
