"""Content scores of a summary against references."""
