"""Running a subcommand's job, and printing its text, its warnings or its error."""

import sys
import warnings
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import typer

from geosom_gis.errors import GeoSOMError


def reported(module: str, job: str, /, **given: Any) -> None:
    """Call a function of one of this package's modules, which is imported only now."""
    if isinstance(sys.stdout, TextIOWrapper):  # users' names may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: typer.echo(f"Warning: {message}", err=True)
        try:
            typer.echo(getattr(import_module(f"geosom_gis.cli.{module}"), job)(**given))
        except GeoSOMError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from error
