"""One module for each kind of file. Each yields records, and leaves it to `columns` to say which field is which."""
