"""One module for each command, with `EXAMPLES`, `configure(parser)` and `run(arguments)`."""
