"""An analyst's own text, checked against its sources, corrected, signed and handed in."""
