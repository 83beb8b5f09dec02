"""Classifying groundwater stress from a table of attributes."""
