"""The command line: arguments in, a result out, and an exit status."""
