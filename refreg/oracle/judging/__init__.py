"""From replies to verdicts: grading, conventions, causes and diagnosis."""
