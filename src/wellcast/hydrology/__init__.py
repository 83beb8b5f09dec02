"""The physical model: from weather, pumping and rivers to a level."""
