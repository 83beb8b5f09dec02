"""Classes of groundwater stress from a table of attributes."""

from wellcast.stress.official import gec_category

__all__ = ["gec_category"]
