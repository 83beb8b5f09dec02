"""Calling a workflow for a command."""

from typing import Any

import typer

import wellcast


def run(command: str, arguments: dict[str, Any]) -> None:
    try:
        result = getattr(wellcast, command)(**arguments, verbose=True)
    except wellcast.InputError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2) from None
    typer.echo("\n".join([*result.summary, f"Report: {arguments['out'] / 'report.html'}"]))
