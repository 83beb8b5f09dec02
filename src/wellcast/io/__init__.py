"""Tables in, results out, and the model store."""
