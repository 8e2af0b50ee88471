"""ROUGE and SMART of each system against a reference system."""
