"""The `screentell` command."""

from screentell.cli.commands import main

__all__ = ["main"]
