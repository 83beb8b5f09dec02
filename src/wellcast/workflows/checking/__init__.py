"""Reading a network and saying which of its records can be trusted."""
