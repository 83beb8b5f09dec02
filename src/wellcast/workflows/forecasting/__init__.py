"""`forecast`, `predict` and `demo`, and the parts of their result."""
