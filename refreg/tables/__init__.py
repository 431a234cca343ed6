"""A user's file to named columns."""
