"""The `wellcast` command. Each subcommand calls the function of the same name."""

from typing import Annotated

import typer
from typer import Option

from wellcast.cli import checking, classifying, forecasting, mapping, simulating
from wellcast.cli.running import as_command

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"wellcast {version('wellcast')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Tell where a well network's groundwater is heading."""


for command in (
    checking.check,
    forecasting.forecast,
    forecasting.predict,
    simulating.simulate,
    simulating.scenario,
    mapping.map,
    classifying.classify,
    forecasting.demo,
):
    app.command()(as_command(command))


@app.command()
def models() -> None:
    """List the models and recipes."""
    from wellcast.workflows.catalogue import models

    for (command, kind), rows in models().groupby(["command", "kind"], sort=False):
        typer.echo(f"\n{command} --{'models' if kind == 'model' else kind}")
        for name, default, about in zip(rows["name"], rows["default"], rows["about"], strict=True):
            typer.echo(f"  {name + '*' * default:<18}{about}")
    typer.echo("\n* runs by default")
