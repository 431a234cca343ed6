"""Someone else's numbers against the exact ones: operations, cases, allowances, the runner."""
