"""The workflow of `map`."""
