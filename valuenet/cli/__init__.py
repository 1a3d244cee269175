"""The `valuenet` command. Each subcommand imports what it needs, so that `--help` is quick."""

import atexit
import gc
import io
import re
import sys
from typing import Annotated

import typer

from valuenet import __version__
from valuenet.cli.capstone import capstone
from valuenet.cli.evaluate import evaluate
from valuenet.cli.experiment import experiment
from valuenet.cli.gpu_check import gpu_check
from valuenet.cli.gtp import gtp
from valuenet.cli.match import match
from valuenet.cli.models import models
from valuenet.cli.pipeline import pipeline
from valuenet.cli.play import play
from valuenet.cli.plot import plot
from valuenet.cli.review import review
from valuenet.cli.search import search
from valuenet.cli.selfplay import selfplay
from valuenet.cli.train import train
from valuenet.errors import BadInput, printable

app = typer.Typer(
    help="Train and run AlphaGo's value network.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
PLAYING = (play, evaluate, search, review, models, gtp, match, selfplay)
for command in (*PLAYING, train, plot, experiment, capstone, gpu_check):
    app.command()(command)
app.add_typer(pipeline)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"valuenet {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command. Bad input gets a one-line message, and a bug its traceback."""
    gc.set_threshold(50_000)  # importing torch makes many objects, and little garbage
    atexit.register(gc.freeze)  # or Python spends half a second on torch's objects as it exits
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in every script
    try:
        app(prog_name="valuenet")
    except (BadInput, OSError, FloatingPointError) as error:
        sys.exit(f"valuenet: {printable(error)}")
    except (MemoryError, RuntimeError) as error:
        # By their words, since `--help` must not import torch.
        if isinstance(error, RuntimeError) and not re.search(
            "out of memory|can't allocate", str(error)
        ):
            raise
        sys.exit("valuenet: out of memory: use a smaller network or batch, or fewer games at once")
