"""`valuenet plot`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from valuenet.cli.common import new_file, unused_name
from valuenet.errors import BadInput, printable
from valuenet.storage import expanded, write_atomically


def plot(
    runs: Annotated[
        list[Path], Argument(help="Run folders, or their history.csv.", metavar="RUN...")
    ],
    out: Annotated[Path | None, Option(help="A new .svg file. Default: curves.svg, here.")] = None,
) -> None:
    """Draw the learning curves of some runs in one picture."""
    from valuenet.training.curves import COLOURS, picture
    from valuenet.training.run_folder import HISTORY, read_history

    if out and out.suffix.lower() != ".svg":
        raise BadInput(f"{out}: the name must end in .svg")
    files: dict[str, Path] = {}
    for run in runs:
        folder = expanded(run)
        found = [folder] if folder.is_file() else sorted(folder.glob(HISTORY))
        if not (found := found or sorted(folder.glob(f"*/{HISTORY}"))):  # a pipeline's stages
            raise BadInput(f"{run}: it has no {HISTORY}")
        files |= {printable(path.parent if path.name == HISTORY else path): path for path in found}
    if len(files) > len(COLOURS):
        raise BadInput(f"one picture holds at most {len(COLOURS)} runs, not {len(files)}")
    histories = {name: read_history(path) for name, path in files.items()}
    with new_file(out or unused_name("curves", ".svg")) as path:
        write_atomically(path, picture(histories).encode())
    print(printable(f"Saved {path}"))
