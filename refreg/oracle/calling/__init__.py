"""Python functions as an implementation: their shapes, their results, and their process."""
