"""`valuenet experiment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from valuenet.cli.common import new_file


def experiment(
    name: Annotated[str | None, Argument(help="Which one. Leave it out for a list.")] = None,
    size: Annotated[str, Option(help="small, full or gpu.")] = "full",
    out: Annotated[
        Path | None, Option(help="A new file for the result. Default: runs/NAME-SIZE.json.")
    ] = None,
) -> None:
    """Run one of the book's experiments, and save its result."""
    import numpy as np

    from valuenet.analysis import experiments
    from valuenet.analysis.experiments.recorded import RecordedRun

    if name is None:
        for each in experiments.NAMES:
            print(f"{each:15}{str(experiments.experiment(each).__doc__).splitlines()[0]}")
        return
    module, settings = experiments.experiment(name), experiments.settings(name, size)
    experiments.check_hardware(size)
    with new_file(out or Path(f"runs/{name}-{size}.json")) as out:
        record = RecordedRun.of_run(f"valuenet experiment {name} --size {size}", module, settings)
        record.save(out)

    print(f"Variants: {', '.join(getattr(module, 'VARIANTS', ['none']))}")
    with np.printoptions(precision=3, suppress=True, linewidth=100, threshold=200):
        for figure, array in record.result.items():
            print(f"{figure} {array.shape}\n{array}")
    print(f"Saved {out}, after {record.core_minutes} core-minutes")
