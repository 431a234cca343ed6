"""Grading someone's own numbers, on their own data, in whatever form they have them."""
