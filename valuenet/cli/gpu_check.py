"""`valuenet gpu-check`."""

from typing import Annotated

import typer
from typer import Option

from valuenet.validation import check_most


def gpu_check(
    device: Annotated[str, Option(help="The device to compare with the CPU.")] = "cuda",
    seconds: Annotated[float, Option(min=0, help="How long to time each rate.")] = 10.0,
    batch_size: Annotated[
        int | None, Option(min=1, help="For training. Default: as in the colab preset.")
    ] = None,
    games_at_once: Annotated[int | None, Option(min=1, help="For self-play. Likewise.")] = None,
) -> None:
    """Check that a GPU agrees with the CPU, and report its speed."""
    check_most(batch_size=batch_size, games_at_once=games_at_once)

    from valuenet.gpu_check.agreement import check_device
    from valuenet.gpu_check.rates import report_rates

    passed = check_device(device)
    report_rates(device, seconds, batch_size, games_at_once)
    if not passed:
        raise typer.Exit(1)
