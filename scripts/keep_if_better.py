"""Replace a file of weights with a run's, if those are better on the run's held-out games.

python scripts/keep_if_better.py RUN stages/NAME.safetensors [--positions N] [--no-replace]

The run is compared with that file, whatever it started from, and on the run's own labels.
The run's curves are then copied beside the file, as NAME-1.csv, NAME-2.csv and so on.
"""

import math
import shutil
from collections import defaultdict
from pathlib import Path

import typer

import valuenet as vn
from valuenet.pipelines.held_out import changes, is_better
from valuenet.pipelines.snapshots import LAST
from valuenet.training.run_folder import HISTORY


def held_out_games(run: Path, positions: int) -> list[vn.Dataset]:
    """About so many positions in all: an equal number from each shard, joined by board size."""
    shards = sorted(run.glob("games/*.safetensors"))
    if not shards:
        raise SystemExit(f"{run} has no games to compare the models on")
    by_size = defaultdict(list)
    for shard in shards:
        _, held_out = vn.Dataset.load(shard).split()
        sample = held_out.sample(math.ceil(positions / len(shards)))
        by_size[sample.size].append(sample.compacted())
    return [vn.Dataset.join(parts) for parts in by_size.values()]


def knows_as_much(new: vn.Model, old: vn.Model) -> bool:
    return (
        all(ours >= theirs for ours, theirs in zip(new.traits, old.traits, strict=True))
        and set(new.sizes) >= set(old.sizes)
        and new.komi_range[0] <= old.komi_range[0] <= old.komi_range[1] <= new.komi_range[1]
        and (new.most_handicap or 0) >= (old.most_handicap or 0)
    )


def main(
    run: Path,
    weights: Path,
    positions: int = 16_000,
    replace: bool = typer.Option(True, help="With --no-replace, an existing file stays."),
) -> None:
    # The folder of a pipeline that started from a model may still load as that model.
    model = vn.load_model(run / LAST if (run / LAST).exists() else run)
    if weights.exists():
        old = vn.load_model(weights)
        if not knows_as_much(model, old):
            print(f"{weights} stays: the model in {run} knows fewer heads or kinds of game")
            return
        games = [data for data in held_out_games(run, positions) if data.size in old.sizes]
        found = changes(old.network, model.network, games)
        for head, change in found.items():
            print(f"Held-out error of the {head}: {change}")
        if not is_better(found):
            print(f"{weights} stays: the model in {run} is not clearly better")
            return
        if not replace:
            print(f"{weights} stays, though the model in {run} is better on that run's labels.")
            print(f"To replace it: python scripts/keep_if_better.py {run} {weights}")
            return
    model.save(weights, half=True)
    earlier = (
        path.stem.rpartition("-")[2] for path in weights.parent.glob(f"{weights.stem}-*.csv")
    )
    last = max((int(number) for number in earlier if number.isdigit()), default=0)
    curves = weights.with_name(f"{weights.stem}-{last + 1}.csv")
    shutil.copyfile(run / HISTORY, curves)
    print(f"Saved {weights}, and its curves in {curves}")


if __name__ == "__main__":
    typer.run(main)
