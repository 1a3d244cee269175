"""Whatever a reader does on the study board, a reload changes nothing, and Undo takes it back."""

import numpy as np

from page_engine import ask, needs_node

pytestmark = needs_node

STARTS = [
    {"handicap": 0},
    {"handicap": 2},
    {"sgf": "(;SZ[9]KM[7]RE[B+R];B[ee]C[one](;W[cc];B[gg];C[end])(;W[gc]))"},
    {"sgf": "(;SZ[9]AP[foxwq]KM[375]HA[2];B[cg];B[gc];W[ee])"},
    {"sgf": "(;SZ[9]KM[6.5]AB[dd]AW[ff]PL[W](;AB[ii];W[ee])(;W[de]))"},
]


def test_random_actions_survive_a_reload_and_are_all_undone():
    random = np.random.default_rng(0)

    def steps():
        kinds = random.choice(["play", "step", "undo", "komi"], 25, p=[0.6, 0.2, 0.15, 0.05])
        return list(zip(kinds.tolist(), random.random(25).tolist(), strict=True))

    cases = [start | {"steps": steps()} for start in STARTS for _ in range(12)]
    for case, walk in zip(cases, ask("study/wander", cases), strict=True):
        for before, after in walk["visits"]:
            assert after == before, case.get("sgf")
        assert walk["last"] == walk["first"]
