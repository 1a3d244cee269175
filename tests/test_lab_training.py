"""Lab 2's checks accept right answers, and give each usual mistake its own hint."""

import pytest

from labs import solution, untouched
from valuenet.labs import training as check
from valuenet.labs.checking import NotYet

PAGE = "lab-2-training"
ANSWERS = ["examples", "hold_out", "train_epoch", "error_of", "turned", "fit"]

LABELS = "np.sign(game.margin) * signs"
HELD = "return np.isin(game_numbers, chosen)"
ZERO, BACKWARD, STEP = "optimizer.zero_grad()", "loss.backward()", "optimizer.step()"
NEXT = "\n        "
LOSS = "torch.mean((network(planes[batch]) - labels[batch]) ** 2)"
COPY = "copy.deepcopy(network.state_dict())"

MISTAKES = [
    ("examples", LABELS, "np.sign(game.margin) * abs(signs)", "Black's result"),
    ("examples", LABELS, "game.margin * signs", "A label is 1"),
    ("examples", LABELS, f"-{LABELS}", "A label is 1"),
    ("examples", LABELS, "(1 if game.margin > 0 else -1) * signs", "after a draw"),
    ("examples", LABELS, f"{LABELS}[:, None]", "labels of shape"),
    ("examples", "game.position(n)", "game.position(n + 1)", "that were asked for"),
    ("hold_out", HELD, "return random.random(len(game_numbers)) < share", "Split by game"),
    ("hold_out", HELD, "return ~np.isin(game_numbers, chosen)", "30 of 40"),
    ("hold_out", HELD, "return chosen", "True or False"),
    ("hold_out", "round(share", "int(share", "4 of 40"),
    ("hold_out", "random.permutation(games)", "games", "at random"),
    ("train_epoch", ZERO, "pass", "Clear them"),
    ("train_epoch", STEP, "pass", "never changed"),
    ("train_epoch", BACKWARD, "pass", "no gradient"),
    ("train_epoch", ZERO + NEXT + BACKWARD, BACKWARD + NEXT + ZERO, "no gradient"),
    ("train_epoch", "labels[batch]", "labels[batch, None]", "every label"),
    ("train_epoch", "labels[batch]", "labels[:64]", "its own label"),
    ("train_epoch", LOSS, LOSS.replace("mean", "sum"), "mean squared error"),
    ("train_epoch", "torch.randperm", "torch.arange", "Shuffle"),
    ("train_epoch", ".split(64)", ".split(64)[:1]", "every position once"),
    ("train_epoch", ".split(64)", ".split(64)[: len(labels) // 64]", "every position once"),
    ("train_epoch", "network.train()", "pass", "into training mode"),
    ("error_of", "network.eval()", "pass", "measured in training mode"),
    ("error_of", "torch.no_grad()", "torch.enable_grad()", "being recorded"),
    ("error_of", "** 2).item()", "** 2)", "Python float"),
    ("error_of", "network(planes) - labels", "network(planes)[:, None] - labels", "every label"),
    ("error_of", "** 2).item()", "** 2).sqrt().item()", "mean of the squared"),
    ("turned", "dims=(-2, -1)", "dims=(0, 1)", "last two axes"),
    ("turned", "planes.flip(-1)", "planes.flip(1)", "last two axes"),
    ("turned", "planes.flip(-1)", "planes.flip(-1, -2)", "Only 4"),
    ("turned", "dims=(-2, -1))", "dims=(-2, -1)).tolist()", "Return a tensor"),
    ("fit", COPY, "network.state_dict()", "last weights"),
    ("fit", COPY, "network.state_dict().copy()", "last weights"),
    ("fit", "network.load_state_dict(best_weights)", "pass", "last weights"),
    ("fit", "if best_epoch == epoch:", "if epoch == 0:", "lowest validation error"),
    ("fit", ">= patience", "> patience", "Stop after"),
    ("fit", ">= patience", ">= 1", "Stop after"),
    ("fit", "return errors\n", "return min(errors)\n", "list of those errors"),
]

OTHER_WAYS = [
    ("examples", LABELS, "[game.outcome_for(p.to_move) for p in positions]"),
    ("hold_out", HELD, "return [number in chosen for number in game_numbers]"),
    ("train_epoch", NEXT.join([ZERO, BACKWARD, STEP]), NEXT.join([BACKWARD, STEP, ZERO])),
    ("train_epoch", LOSS, "torch.nn.MSELoss()(network(planes[batch]), labels[batch])"),
    ("error_of", "torch.no_grad()", "torch.inference_mode()"),
    ("turned", "planes.flip(-1)", "planes.transpose(2, 3)"),
    ("fit", "return errors\n", "return torch.tensor(errors)\n"),
    ("fit", COPY, "{k: v.clone() for k, v in network.state_dict().items()}"),
]


def run_check(name, old="", new=""):
    getattr(check, name)(solution(PAGE, old, new)[name])


@pytest.mark.parametrize(("name", "old", "new"), [(a, "", "") for a in ANSWERS] + OTHER_WAYS)
def test_a_right_answer_passes(name, old, new, capsys):
    run_check(name, old, new)
    assert "Correct" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "old", "new", "hint"), MISTAKES)
def test_a_mistake_gets_its_hint(name, old, new, hint):
    with pytest.raises(NotYet, match=hint):
        run_check(name, old, new)


@pytest.mark.parametrize("name", ANSWERS)
def test_an_empty_answer_fails(name):
    with pytest.raises(NotYet, match="Not answered"):
        getattr(check, name)(untouched)


def test_the_goal_is_to_beat_both_rivals_clearly():
    check.goal(cured=0.7, overfitted=1.2, constant=0.96)
    for cured, overfitted in [(0.9, 1.2), (0.7, 0.75), (float("nan"), 1.2)]:
        with pytest.raises(NotYet, match="both other rows"):
            check.goal(cured, overfitted, constant=0.96)
