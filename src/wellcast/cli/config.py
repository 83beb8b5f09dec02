"""A run's options from a TOML file."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn, get_args

import typer


def refuse(message: object) -> NoReturn:
    typer.echo(f"Error: {message}", err=True)
    raise typer.Exit(2) from None


def load_config(context: typer.Context, path: Path | None) -> None:
    """Make the file's values the command's defaults, so that the command line still wins."""
    if path is None:
        return
    try:
        content = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        refuse(f"{path}: cannot be read as TOML ({getattr(error, 'strerror', None) or error}).")
    root: Any = context.find_root().command
    sections = {name: content.pop(name) for name in root.commands if isinstance(content.get(name), dict)}
    known = {name.lstrip("-").replace("_", "-"): each for each in context.command.params for name in each.opts}
    del known["config"]
    defaults, types = {}, context.command.callback.__annotations__
    for key, value in (content | sections.get(context.command.name, {})).items():
        if (parameter := known.get(key.replace("_", "-"))) is None:
            hint = "".join(f" Did you mean '{close}'?" for close in get_close_matches(key, known, n=1))
            refuse(f"{path}: `{context.command.name}` has no option '{key}'.{hint}")
        defaults[str(parameter.name)] = _as_typed(
            value, parameter, path.parent if _holds_paths(types[parameter.name]) else None
        )
    context.default_map = defaults


def _holds_paths(annotation: Any) -> bool:
    return annotation is Path or any(map(_holds_paths, get_args(annotation)))


def _as_typed(value: Any, parameter: Any, folder: Path | None) -> Any:
    """As it would stand on the command line. Paths count from the file's folder."""
    if isinstance(value, dict):
        value = [f"{key}={','.join(map(str, each)) if isinstance(each, list) else each}" for key, each in value.items()]
    texts = [str(each) for each in (value if isinstance(value, list) else [value])]
    texts = [str(folder / Path(text).expanduser()) for text in texts] if folder else texts
    return texts if parameter.multiple or parameter.nargs != 1 else ",".join(texts)
