"""One trunk under both heads against a trunk for each, with residual blocks and without."""

from collections.abc import Sequence

import torch
from torch import Tensor

from valuenet.analysis.experiments import bench
from valuenet.data.batches import Batch
from valuenet.nets.adapter import Adapter
from valuenet.nets.dual_head import DualHeadNetwork, ResidualBlock
from valuenet.training.losses import batch_sums, total_loss
from valuenet.training.settings import Settings

VARIANTS = ("shared residual", "shared plain", "separate residual", "separate plain")
VALUE, POLICY = "taught_mse", "policy_loss"
SIZES = {
    "small": dict(games=300, filters=16, blocks=2, steps=120, tests=384, seeds=[0]),
    "full": dict(games=500, filters=24, blocks=4, steps=1500, tests=2000, seeds=[0, 1]),
    "gpu": dict(games=5000, filters=64, blocks=10, steps=5000, tests=20_000, seeds=[0, 1]),
}


class PlainBlock(ResidualBlock):
    """The same layers and weights, without the addition of the input."""

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(self.change(features))


def run(
    games: int, filters: int, blocks: int, steps: int, tests: int, seeds: Sequence[int]
) -> bench.Curves:
    """`test_mse` and `test_move_accuracy` are (variants, seeds, checks)."""
    training, test = bench.games(games)

    def train(plain: bool, losses: tuple[str, ...], seed: int) -> bench.Curves:
        torch.manual_seed(seed)
        network = DualHeadNetwork(num_filters=filters, num_blocks=blocks)
        for n in range(blocks if plain else 0):
            network.blocks[n] = PlainBlock(filters, pooling=n % 2 == 1)
        settings = Settings(steps=steps, batch_size=64, learning_rate=0.005, seed=seed)

        def loss(batch: Batch) -> Tensor:
            sums = batch_sums(Adapter(network, is_fast=True), batch)
            return total_loss({name: sums[name] for name in losses}, settings)

        sets = {"test": test.sample(tests)}
        return bench.learning_curves(network, training, settings, sets, loss)

    def one_run(variant: str, seed: int) -> bench.Curves:
        plain = variant.endswith("plain")
        if variant.startswith("shared"):
            return train(plain, (VALUE, POLICY), seed)
        accuracy = train(plain, (POLICY,), seed)["test_move_accuracy"]
        return train(plain, (VALUE,), seed) | {"test_move_accuracy": accuracy}

    return bench.each_run(VARIANTS, seeds, steps, one_run, "test_mse", "test_move_accuracy")
