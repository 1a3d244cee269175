"""The `valuenet` command. Each subcommand imports what it needs, so that `--help` is quick."""

import io
import sys

import typer

from valuenet.cli.evaluate import evaluate
from valuenet.cli.experiment import experiment
from valuenet.cli.pipeline import pipeline, selfplay
from valuenet.cli.play import gtp, match
from valuenet.cli.review import review
from valuenet.cli.train import gpu_check, train

app = typer.Typer(
    help="Train and run AlphaGo's value network.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for command in (evaluate, review, gtp, match, selfplay, train, pipeline, experiment, gpu_check):
    app.command()(command)


def main() -> None:
    """Run the command, with a one-line message in place of a traceback for bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in every script
    try:
        app(prog_name="valuenet")
    except (ValueError, OSError, FloatingPointError) as error:
        sys.exit(f"valuenet: {error}")
    except RuntimeError as error:
        if type(error).__name__ != "OutOfMemoryError":  # torch's, which `--help` must not import
            raise
        sys.exit("valuenet: the GPU is out of memory: use a smaller batch, or fewer games at once")
