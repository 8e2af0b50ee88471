"""A draft read with its layout, edited, and written back with its verdicts. Nothing here loads a model."""
