"""Results to documents, and documents to formats. Nothing here computes an answer."""
