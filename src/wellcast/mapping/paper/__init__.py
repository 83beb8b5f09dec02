"""The `bogura` recipe: tree ensembles on features of the coordinates."""
