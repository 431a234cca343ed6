"""Float code for the oracle to grade. None of it uses refreg."""
