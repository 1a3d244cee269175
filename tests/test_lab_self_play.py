"""Lab 4's checks accept right answers, and give each usual mistake its own hint."""

import pytest

from labs import solution, untouched
from valuenet.labs import self_play as check
from valuenet.labs.checking import NotYet

PAGE = "lab-4-self-play"
CHECKS = ["moves", "play_games", "win_rate", "lessons", "reinforce_loss", "improve"]

SENSIBLE = "planes[:, SENSIBLE].flatten(1) == 1"
LEGAL = "planes[:, 36:44].sum(1).flatten(1) == 1"  # the planes of liberties after a move
DRAW = "torch.multinomial(chances, 1)"
AS_WHITE = "as_white = play_games(opponent, player, count // 2)"
WEIGHTED = "(results - results.mean()) * played"
OPPONENT = "pool[torch.randint(len(pool), ())]"
ZERO, BACKWARD, STEP = "optimizer.zero_grad()", "loss.backward()", "optimizer.step()"
NEXT = "\n        "

MISTAKES = [
    ("moves", ".masked_fill(~allowed, -torch.inf)", "", "illegal move"),
    ("moves", "-torch.inf", "0", "illegal move"),
    ("moves", SENSIBLE, "planes[:, 2].flatten(1) == 1", "illegal move"),
    ("moves", SENSIBLE, LEGAL, "own eye"),
    ("moves", "[sensible, must_pass]", "[sensible, must_pass | True]", "never otherwise"),
    ("moves", "[sensible, must_pass]", "[sensible, must_pass & False]", "never otherwise"),
    ("moves", ".log_softmax(1)", ".softmax(1)", "logarithms are needed"),
    ("moves", ".log_softmax(1)", "", "softmax of the sensible"),
    ("moves", ".log_softmax(1)", ".log_softmax(1).detach()", "keeps its gradient"),
    ("moves", DRAW, "chances.argmax(1)", "Draw at random"),
    ("moves", DRAW, "torch.multinomial(chances.sign(), 1)", "not drawn with"),
    ("moves", ".flatten().tolist()", ".tolist()", "one whole number"),
    ("play_games", "[[START] for _ in range(count)]", "[[START]]", "separate lists"),
    ("play_games", "not is_finished(game[-1])", "not game[-1].passes", "go on until"),
    ("play_games", "vn.BLACK else white", "vn.BLACK else black", "all of White's"),
    ("play_games", "vn.BLACK else white", "vn.WHITE else white", "all of White's"),
    ("win_rate", AS_WHITE, "as_white = play_games(player, opponent, count // 2)", "half of the"),
    ("win_rate", "score() < 0", "score() > 0", "not Black's"),
    ("win_rate", "wins / count", "wins", "from 0 to 1"),
    ("lessons", "else -black_result", "else black_result", "learn to lose"),
    ("lessons", "1.0 if game[-1].score() > 0 else -1.0", "game[-1].score()", "The result is 1"),
    ("lessons", "if before.to_move == colour", "", "each turn of that side"),
    ("lessons", "(before, from_vertex", "(after, from_vertex", "position before it"),
    ("reinforce_loss", "-torch.mean", "torch.mean", "sign is wrong"),
    ("reinforce_loss", WEIGHTED, f"{WEIGHTED}.exp()", "logarithms are needed"),
    ("reinforce_loss", WEIGHTED, "results * played", "baseline"),
    ("reinforce_loss", WEIGHTED, f"{WEIGHTED}[:, None]", "every result"),
    ("reinforce_loss", WEIGHTED, f"{WEIGHTED}.detach()", "keeps its gradient"),
    ("reinforce_loss", "-torch.mean", "-torch.sum", "take the mean"),
    ("improve", ZERO, "pass", "Clear them"),
    ("improve", BACKWARD, "pass", "no gradient"),
    ("improve", STEP, "pass", "step once"),
    ("improve", OPPONENT, "learner", "learner's own weights"),
    ("improve", OPPONENT, "copy.copy(learner)", "learner's own weights"),
    ("improve", "pool.append(copy.deepcopy(learner))", "pool.append(learner)", "pool should hold"),
    ("improve", OPPONENT, "pool[-1]", "whole pool"),
    ("improve", OPPONENT, "pool[0]", "whole pool"),
    ("improve", "play_games(opponent, learner, count // 2)", "[]", "half of the"),
    ("improve", "lessons(game, vn.WHITE)", "lessons(game, vn.BLACK)", "none of its opponent's"),
]

OTHER_WAYS = [
    ("moves", "-torch.inf", "-1e9"),
    ("lessons", "in zip(game, game[1:])", "in reversed(list(zip(game, game[1:])))"),
    ("moves", DRAW, "torch.distributions.Categorical(chances).sample()"),
    ("reinforce_loss", "[range(len(moves)), moves]", ".gather(1, moves[:, None])[:, 0]"),
    ("improve", NEXT.join([ZERO, BACKWARD, STEP]), NEXT.join([BACKWARD, STEP, ZERO])),
    ("improve", OPPONENT, "copy.deepcopy(pool[np.random.randint(len(pool))])"),
]


def answers(name):
    return ["log_chances", "draw_moves"] if name == "moves" else [name]


def run_check(name, old="", new=""):
    lab = solution(PAGE, old, new)
    getattr(check, name)(*(lab[answer] for answer in answers(name)))


@pytest.mark.parametrize(("name", "old", "new"), [(c, "", "") for c in CHECKS] + OTHER_WAYS)
def test_a_right_answer_passes(name, old, new, capsys):
    run_check(name, old, new)
    assert "Correct" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "old", "new", "hint"), MISTAKES)
def test_a_mistake_gets_its_hint(name, old, new, hint):
    with pytest.raises(NotYet, match=hint):
        run_check(name, old, new)


@pytest.mark.parametrize("name", CHECKS)
def test_an_empty_answer_fails(name):
    with pytest.raises(NotYet, match="Not answered"):
        getattr(check, name)(*[untouched] * len(answers(name)))


def test_the_goal_needs_a_high_win_rate_in_enough_games():
    check.goal(0.9, games=400)
    for rate, games in [(0.5, 400), (0.72, 400), (0.9, 10)]:
        with pytest.raises(NotYet, match="whole interval"):
            check.goal(rate, games)
