"""Numbers with no statistics in them: reading, rounding, enclosures, sums, elimination."""
