"""Content scores of a summary against references. Nothing here knows of Django."""
