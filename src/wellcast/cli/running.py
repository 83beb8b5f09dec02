"""Making a command of a workflow."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

import wellcast
from wellcast.cli.config import load_config, refuse
from wellcast.cli.options import LAYOUT
from wellcast.errors import choose

_Format = Annotated[str, typer.Option(help="xlsx also gives the tables as one workbook.")]
_Config = Annotated[Path | None, typer.Option(help="A TOML file of options.", callback=load_config, is_eager=True)]


def as_command(declaration: Callable[..., None]) -> Callable[..., None]:
    """`declaration` has the name, the options and the help; the function of that name does the work."""

    @wraps(declaration)
    def command(format: str, config: Path | None, **arguments: Any) -> None:
        try:
            workbook = choose("format", format, ("csv", "xlsx")) == "xlsx"
            result = getattr(wellcast, declaration.__name__)(**arguments, verbose=True)
            if workbook:
                result.save(arguments["out"], "xlsx")
        except wellcast.InputError as error:
            refuse(error)
        typer.echo("\n".join([*result.summary, f"Report: {arguments['out'] / 'report.html'}"]))

    own = dict(inspect.signature(declaration).parameters)
    shared: dict[str, tuple[Any, Any]] = (
        {name: (kind, None) for name, kind in LAYOUT.items()} if own.pop("layout", None) else {}
    )
    shared |= {"format": (_Format, "csv"), "config": (_Config, None)}
    added = [
        inspect.Parameter(n, inspect.Parameter.KEYWORD_ONLY, default=d, annotation=a) for n, (a, d) in shared.items()
    ]
    command.__signature__ = inspect.Signature([*own.values(), *added])  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in (*own.values(), *added)}
    return command
