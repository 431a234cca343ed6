"""The catalogue of known mistakes. Each is a few lines that make it, so it is never a guess."""
