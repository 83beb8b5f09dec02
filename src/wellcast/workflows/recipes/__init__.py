"""Each paper's whole study, as a plan for `forecast`. docs/recipes.md says where they depart from the papers."""

from wellcast.workflows.recipes.gazipur import GAZIPUR
from wellcast.workflows.recipes.rajshahi import RAJSHAHI

RECIPES = {"rajshahi": RAJSHAHI, "gazipur": GAZIPUR}
