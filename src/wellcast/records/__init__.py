"""Wells on one calendar, and their cleaning."""
