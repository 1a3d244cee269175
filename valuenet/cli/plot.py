"""`valuenet plot`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from valuenet.cli.common import new_file, unused_name
from valuenet.errors import BadInput, printable
from valuenet.storage import expanded, write_atomically

Against = StrEnum("Against", "step seconds")


def plot(
    runs: Annotated[
        list[Path], Argument(help="Run folders, or their history.csv.", metavar="RUN...")
    ],
    out: Annotated[Path | None, Option(help="A new .svg file. Default: curves.svg, here.")] = None,
    against: Annotated[Against, Option(help="What the x axis counts.")] = Against.step,
    bands: Annotated[
        bool,
        Option(
            "--bands",
            help="Each RUN is a folder with a run for each seed: draw their mean and range.",
        ),
    ] = False,
) -> None:
    """Draw the learning curves of some runs in one picture."""
    from valuenet.training.curves import COLOURS, banded_picture
    from valuenet.training.run_folder import HISTORY, read_history

    if out and out.suffix.lower() != ".svg":
        raise BadInput(f"{out}: the name must end in .svg")
    files: dict[str, list[Path]] = {}  # the histories that share a colour, by its name
    for run in runs:
        folder = expanded(run)
        found = [folder] if folder.is_file() else sorted(folder.glob(HISTORY))
        found = found or sorted(folder.glob(f"*/{HISTORY}"))  # a pipeline's stages, or seeds
        if not found:
            raise BadInput(f"{run}: it has no {HISTORY}")
        if bands:
            files[printable(run)] = found
        else:
            for path in found:
                files[printable(path.parent if path.name == HISTORY else path)] = [path]
    if len(files) > len(COLOURS):
        raise BadInput(
            f"one picture holds at most {len(COLOURS)} runs, or designs with --bands, "
            f"not {len(files)}"
        )
    designs = {name: [read_history(path) for path in paths] for name, paths in files.items()}
    svg = banded_picture(designs, against.value)
    with new_file(out or unused_name("curves", ".svg")) as path:
        write_atomically(path, svg.encode())
    print(printable(f"Saved {path}"))
