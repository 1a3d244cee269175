"""Fitting the rollout policy to records: a softmax over each position's candidate moves."""

import numpy as np
import torch
from torch import Tensor

from valuenet.data.dataset import Dataset
from valuenet.errors import BadInput
from valuenet.go.board import BOARD, give_turn, index_of
from valuenet.go.compiled import kernel
from valuenet.go.patterns import (
    RolloutPolicy,
    is_candidate,
    move_features,
    weight_count,
    weight_of_feature,
)
from valuenet.go.replay import KIND, mover_of, replay
from valuenet.training.learner import Learner
from valuenet.training.loop import Loop
from valuenet.training.settings import Settings

BATCH_SIZE = 512
LEARNING_RATE = 0.03
PENALTY = 2e-6  # on the squared weights, so that a rare pattern stays near 0
VALIDATIONS, VALIDATION_POSITIONS = 10, 10_000


def fit_rollout_policy(
    data: Dataset, steps: int = 2000, *, seed: int = 0, progress_bar: bool = True
) -> tuple[RolloutPolicy, list[dict[str, float]]]:
    """The policy, and its loss and accuracy on validation games along the way."""
    training, validation = data.split()
    if steps < 1 or not len(training) or not len(validation):
        raise BadInput("fitting needs at least 1 step, and games to train and to validate on")
    validation = validation.sample(VALIDATION_POSITIONS)
    holder = torch.nn.ParameterList([torch.zeros(weight_count())])
    weights, random = holder[0], np.random.default_rng(seed)
    settings = Settings(steps=steps, learning_rate=LEARNING_RATE)
    batches = (random.choice(training.examples, BATCH_SIZE) for _ in range(steps))

    def loss(examples: np.ndarray) -> Tensor:
        return _loss_and_accuracy(weights, data, examples)[0] + PENALTY / 2 * weights.square().sum()

    learner, history = Learner(holder, settings, weights.device, alone=True), []
    with Loop(learner, show=progress_bar) as loop:
        for until in reversed(range(steps, 0, -max(1, steps // VALIDATIONS))):
            row = loop.learn(batches, until, loss)
            error, accuracy = _loss_and_accuracy(weights.detach(), data, validation.examples)
            metrics = {"validation_policy_loss": float(error), "validation_move_accuracy": accuracy}
            history.append(row | metrics)
    return RolloutPolicy(weights.detach().numpy()), history


def _loss_and_accuracy(
    weights: Tensor, data: Dataset, examples: np.ndarray
) -> tuple[Tensor, float]:
    """Over the examples whose move a rollout could play: not a pass, nor filling an eye."""
    starts, moves = data.starts[data.games_of(examples)], data.actions[examples] % KIND
    features, candidates = _features(data.actions, data.size, starts, examples)
    usable = candidates[np.arange(len(moves)), moves]
    features, candidates = features[usable], candidates[usable]
    places = torch.from_numpy(weight_of_feature()[features[candidates]])  # (all candidates, 3)
    logits = torch.full(candidates.shape, -torch.inf)
    logits[torch.from_numpy(candidates)] = weights[places].sum(1)
    played = torch.from_numpy(moves[usable]).long()
    accuracy = float((logits.argmax(1) == played).float().mean())
    return torch.nn.functional.cross_entropy(logits, played), accuracy


@kernel
def _features(
    actions: np.ndarray, size: int, starts: np.ndarray, examples: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each move's features (n, size*size + 1, 3), and whether it is a candidate."""
    features = np.zeros((len(examples), size * size + 1, 3), np.int32)
    candidates = np.zeros((len(examples), size * size + 1), np.bool_)
    boards, history = np.empty(1, BOARD), np.empty((examples - starts).max() + 1, np.uint64)
    for n in range(len(examples)):
        board = boards[0]
        replay(board, size, actions[starts[n] : examples[n]], history)
        give_turn(board, mover_of(actions[examples[n]]))
        for slot in range(board.empty_count):
            cell = board.empties[slot]
            if is_candidate(board, cell):
                candidates[n, index_of(cell, size)] = True
                features[n, index_of(cell, size)] = move_features(board, cell)
    return features, candidates
