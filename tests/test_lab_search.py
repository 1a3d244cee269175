"""Lab 3's checks accept right answers, and give each usual mistake its own hint."""

import re

import numpy as np
import pytest

import valuenet as vn
from labs import solution, untouched
from valuenet.labs import search as lab
from valuenet.labs.checking import NotYet

PAGE = "lab-3-search"
CHECKS = {
    "legal_priors": lab.check_priors,
    "new_node": lab.check_leaf,
    "scores": lab.check_scores,
    "descend": lab.check_descent,
    "back_up": lab.check_backup,
    "search": lab.check_search,
}
MIXED = "(1 - mix) * value + mix * result"
COUNTED = "sign * np.sign(position.score())"
BEST = "int(np.argmax(scores(node)))"
ROOT = "root = new_node(position, judge, rollout, mix)"
BACK_UP = "back_up(path, parent.children[move].value)"
MISTAKES = [
    ("legal_priors", "return kept / kept.sum()", "return list(kept / kept.sum())", "an array"),
    ("legal_priors", "kept = policy * legal", "kept = policy", "illegal move"),
    ("legal_priors", "kept = policy * legal", "kept = policy; kept *= legal", "new array"),
    ("legal_priors", "kept / kept.sum()", "kept", "add up to 1"),
    ("legal_priors", "kept / kept.sum()", "kept[legal]", "one number for each move"),
    ("legal_priors", "if kept.sum() == 0:", "if False:", "equally"),
    ("new_node", MIXED, "mix * value + (1 - mix) * result", "rollout's share"),
    ("new_node", MIXED, "(value + result) / 2", "by the formula"),
    ("new_node", MIXED, "(1 - mix) * sign * value + mix * result", "no change of sign"),
    ("new_node", "sign * rollout(position)", "rollout(position)", "speak for Black"),
    ("new_node", "if mix > 0:", "if rollout(position):", "exactly one rollout"),
    ("new_node", "legal_priors(policy, position.legal_mask())", "policy", "legal_priors"),
    ("new_node", "if position.is_over:", "if False:", "Count a finished game"),
    ("new_node", COUNTED, "np.sign(position.score())", "speak for Black"),
    ("new_node", COUNTED, "sign * position.score()", "whatever the margin"),
    ("new_node", COUNTED, "sign if position.score() > 0 else -sign", "for a draw"),
    ("scores", "node.totals / np.maximum(node.visits, 1)", "node.totals", "not their sum"),
    ("scores", "means, untried)", "-means, untried)", "no change of sign"),
    ("scores", "means, untried)", "means, 0)", "untried move"),
    ("scores", "(node.value + node.totals.sum()) / count", "node.value", "untried move"),
    ("scores", "count - penalty", "count - 0.2", "untried move"),
    ("scores", "np.sqrt(count)", "count", "square root"),
    ("scores", "np.sqrt(count)", "np.sqrt(count - 1)", "own evaluation"),
    ("scores", "/ (1 + node.visits)", "/ node.visits", "divide by 0"),
    ("scores", "/ (1 + node.visits)", "/ np.maximum(node.visits, 1)", "divided by 1 + N"),
    ("scores", "/ (1 + node.visits)", "", "divided by 1 + N"),
    ("scores", "q + u, -np.inf", "q + u, 0", "prior of 0"),
    ("descend", BEST, "int(np.argmax(node.priors))", "best-scoring"),
    ("descend", BEST, "4 - int(np.argmax(scores(node)[::-1]))", "lowest index"),
    ("descend", "return path", "return path[::-1]", "From the root down"),
    ("descend", "path.append((node, move))", "path.append(move)", "pairs"),
    ("descend", "path.append((node, move))", "node.visits[move] += 1", "only reads"),
    ("descend", " and not node.position.is_over", "", "finished game"),
    ("back_up", "value = -value", "pass", "sign must turn"),
    ("back_up", "+= value", "-= value", "last move"),
    ("back_up", "reversed(path)", "path", "last move"),
    ("back_up", "+= value", "= value", "W is a sum"),
    ("back_up", "reversed(path)", "reversed(path[1:])", "one visit"),
    ("search", "range(simulations)", "range(simulations - 1)", "Making the root"),
    ("search", "return root", "return root.visits", "Return a `Node`"),
    ("search", "return root", "return parent.children[move]", "Return the root"),
    ("search", BACK_UP, "back_up(path, parent.children.pop(move).value)", "Keep each new node"),
    ("search", BACK_UP, "back_up(path, parent.value)", "leaf's own value"),
    ("search", "c_puct=2.0", "c_puct=5.0", "defaults"),
    ("search", ROOT, ROOT.replace("mix", "0"), "the root too"),
    ("search", "(after, judge, rollout, mix)", "(after, judge, rollout, 0)", "given `mix`"),
    # The last check alone also catches the earlier steps' mistakes.
    ("search", "value = -value", "pass", "visits differ"),
    ("search", "if position.is_over:", "if False:", "visits differ"),
    ("search", "sign * rollout(position)", "rollout(position)", "λ = 0 matches"),
]
ALSO_RIGHT = [
    ("if mix > 0:", "if True:"),
    ("if move not in parent.children:", "if True:"),  # a finished game is counted again
    ("kept / kept.sum()", "(kept / kept.sum()).astype(np.float32)"),
    ("np.where(node.priors > 0, q + u, -np.inf)", "list(np.where(node.priors, u + q, -np.inf))"),
    (BEST, "np.argmax(scores(node))"),
    ("not node.position.is_over", "node.priors is not None"),
]


@pytest.mark.parametrize(("old", "new"), [("", ""), *ALSO_RIGHT])
def test_a_right_answer_passes(old, new, capsys):
    answers = solution(PAGE, old, new)
    for name, check in CHECKS.items():
        check(answers[name])
    assert capsys.readouterr().out.count("Correct") == len(CHECKS)


@pytest.mark.parametrize("name", CHECKS)
def test_no_answer_fails(name):
    with pytest.raises(NotYet, match="Not answered"):
        CHECKS[name](untouched)


@pytest.mark.parametrize(("name", "old", "new", "hint"), MISTAKES)
def test_a_mistake_gets_its_hint(name, old, new, hint):
    with pytest.raises(NotYet, match=re.escape(hint)):
        CHECKS[name](solution(PAGE, old, new)[name])


def test_rounding_decides_no_choice_in_the_last_check():
    answers, gaps = solution(PAGE), []
    scores = answers["scores"]

    def watched(node):
        each = scores(node)
        facts = np.stack([node.priors, node.visits, node.totals], axis=1)
        unlike_the_best = (facts != facts[each.argmax()]).any(axis=1)
        gaps.append(each.max() - each[unlike_the_best].max())
        return each

    answers["scores"] = watched
    lab.check_search(answers["search"])
    assert min(gaps) > 1e-5  # 32 bits round a score by about 1e-7


@pytest.mark.parametrize(("policy", "seed"), [("learned", 0), ("learned", 3), ("uniform", 1)])
def test_the_rollouts_are_those_of_the_librarys_search(policy, seed):
    position = next(vn.bundled_games()).position(21)
    rollout = lab.library_rollouts(position, seed, policy)
    root = solution(PAGE)["search"](position, lab._made_up_judge, rollout, 1, 60)
    settings = vn.SearchSettings(
        simulations=60, mix=1, rollouts=policy, seed=seed, leaves_at_once=1
    )
    library = vn.Search(lab._made_up_evaluator, settings).run([position])
    assert np.array_equal(root.visits, library.visits[0])
    assert np.allclose(root.totals, np.nan_to_num(library.q[0]) * library.visits[0], atol=1e-4)
