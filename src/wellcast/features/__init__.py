"""Causal array functions that models build their inputs from."""
