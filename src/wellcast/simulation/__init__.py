"""A well's blend of simulators: its validation, its intervals and its scenarios."""
