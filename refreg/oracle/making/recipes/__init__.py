"""Every kind of case, and the bug that it is there to catch.

A released recipe never changes, because its cases' ids and inputs are a promise. To add one, give
it a new name and `since` the next suite version.
"""

from refreg.oracle.making.recipes import basic, coincidences, edge, hard
from refreg.oracle.making.recipes.table import Recipe

__all__ = ["RECIPES", "Recipe"]

RECIPES: list[Recipe] = [*basic.TABLE, *coincidences.TABLE, *hard.TABLE, *edge.TABLE]
