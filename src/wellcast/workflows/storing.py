"""Pieces that the stored forms of several kinds of model share."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from wellcast.io.store import Tree
from wellcast.records.calendar import Calendar
from wellcast.records.steps import STEPS


def fields_of(instance: Any) -> Tree:
    return {field.name: getattr(instance, field.name) for field in fields(instance)}


def settings_tree(model: Any) -> Tree:
    """A tuned model holds another."""
    return {name: settings_tree(value) if is_dataclass(value) else value for name, value in fields_of(model).items()}


def with_settings(model: Any, tree: Tree) -> Any:
    inner = {name: with_settings(value, tree[name]) for name, value in fields_of(model).items() if is_dataclass(value)}
    return replace(model, **with_tuples(tree) | inner)


def with_tuples(node: Any) -> Any:
    """JSON turned every tuple into a list."""
    if isinstance(node, dict):
        return {key: with_tuples(value) for key, value in node.items()}
    return tuple(map(with_tuples, node)) if isinstance(node, list) else node


def calendar_tree(calendar: Calendar) -> Tree:
    return fields_of(calendar) | {"step": calendar.step.name}


def calendar_from(tree: Tree) -> Calendar:
    return Calendar(**with_tuples(tree) | {"step": STEPS[tree["step"]]})
