"""Gradient descent: what is minimized, the one update rule, and what a run will do."""
