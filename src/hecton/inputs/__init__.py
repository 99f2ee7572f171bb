"""Reading users' files, errors and atomic writes."""
