"""Cases from recipes. A case's id is its seed, so the id alone reproduces it."""

import json
import re
from collections.abc import Sequence
from itertools import count

from refreg.errors import Error, quoted
from refreg.oracle import golden
from refreg.oracle.cases import SUITE, Case
from refreg.oracle.judging.grading import undefined_values
from refreg.oracle.making.draws import Draw
from refreg.oracle.making.plans import Drawn, is_tame
from refreg.oracle.making.recipes import RECIPES, Recipe
from refreg.oracle.making.schema import schema
from refreg.oracle.operations import OPERATIONS, Inputs

RANDOM_ID = re.compile(r"(.+)@[0-9]+\.[0-9]+")
LARGE = 300  # rows, or steps, or 20 times the columns; larger cases are only golden


def make(recipe: Recipe, op: str, suffix: str = "") -> Case:
    """The first draw that belongs at the recipe's level: chance can make any data degenerate."""
    blank = Case(
        f"{op}/{recipe.name}{suffix}", op, recipe.level, recipe.shows, recipe.since, {}, {}
    )
    if recipe.plan is None:
        return blank.with_inputs({name: recipe.given[name] for name in OPERATIONS[op].inputs})
    draw = Draw(blank.id)
    cases = (fair_case(blank, Drawn(recipe.plan, op, draw).inputs()) for _ in count())
    return next(filter(None, cases))


def fair_case(like: Case, inputs: Inputs) -> Case | None:
    """A case on these inputs, unless they do not belong at its level or leave nothing to grade."""
    if like.level == "basic" and not is_tame(like.op, inputs):
        return None
    try:
        case = like.with_inputs(inputs)
    except Error:
        return None
    return case if case.expected and (like.level == "edge" or not undefined_values(case)) else None


def random_cases(total: int, seed: int, ops: Sequence[str], levels: Sequence[str]) -> list[Case]:
    """Fresh draws, with an equal share for each operation.

    >>> [case.op for case in random_cases(3, 7, ["mean", "line"], ["hard"])]
    ['mean', 'line', 'mean']
    """
    usable = [r for r in RECIPES if r.level in levels and _is_quick(r)]
    choices = [(op, found) for op in ops if (found := [r for r in usable if op in r.ops])]
    draw = Draw(str(seed))
    turns = (choices[i % len(choices)] for i in range(total if choices else 0))
    return [make(draw.pick(recipes), op, f"@{seed}.{i}") for i, (op, recipes) in enumerate(turns)]


def _is_quick(recipe: Recipe) -> bool:
    plan = recipe.plan
    return plan is not None and max(*plan.n, *plan.steps, 20 * plan.p[1]) <= LARGE


def random_case(name: str) -> Case:
    """The random case that has this id."""
    stem = name.rpartition("@")[0]
    for recipe in RECIPES:
        for op in recipe.ops:
            if stem == f"{op}/{recipe.name}" and RANDOM_ID.fullmatch(name):
                return make(recipe, op, name.removeprefix(stem))
    raise Error(f"{quoted(name, 80)} is not the id of a random case")


def files() -> dict[str, str]:
    """The text of the schema and of each file of cases, by its path within golden/."""
    texts = {"schema.json": json.dumps(schema(), indent=1) + "\n"}
    for op in OPERATIONS:
        records = [make(recipe, op).record() for recipe in RECIPES if op in recipe.ops]
        texts[f"cases/{op}.json"] = golden.dumps("cases", records, suite=SUITE)
    return texts
