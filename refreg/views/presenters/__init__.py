"""One module for each kind of result, each with `present(result, options) -> Document`."""
