"""Levels between wells. Models take rows of (x, y, covariates...) with x and y on a plane."""
