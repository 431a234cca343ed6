"""The textbook's answers, each with an allowance from the problem's sensitivity.

docs/allowances.md derives the bounds. They read moments, fits and rules, so they serve any data.
"""
