"""The command line: it parses options and calls a workflow."""
