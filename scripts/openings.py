"""Save the first moves of some records as a dataset, for `go19`'s recipe. See docs/models.md.

python scripts/openings.py RECORDS OUT.safetensors [--moves 40]

An even game that states no komi keeps its moves, and loses its result.
"""

from pathlib import Path

import typer

from valuenet.cli.common import read_dataset


def main(records: Path, out: Path, moves: int = 40) -> None:
    data = read_dataset(records, None, needs_komi=True)
    played = data.examples - data.starts[data.games_of(data.examples)]
    data.select(played < moves).save(out)


if __name__ == "__main__":
    typer.run(main)
