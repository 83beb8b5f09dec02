"""`simulate` and `scenario`, and the parts of their results."""
