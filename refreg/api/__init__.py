"""Paths, frames and sequences in, results out. The command line calls the same functions."""
