"""Each paper's whole study, as a plan for `forecast`. docs/recipes.md says where they depart from the papers."""

from wellcast.workflows.recipes.gazipur import GAZIPUR
from wellcast.workflows.recipes.rajshahi import RAJSHAHI
from wellcast.workflows.recipes.tailan import TAILAN

RECIPES = {"rajshahi": RAJSHAHI, "gazipur": GAZIPUR, "tailan": TAILAN}
