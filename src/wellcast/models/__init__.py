"""One model a file, behind one protocol."""
