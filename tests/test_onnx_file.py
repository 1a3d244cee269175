"""An exported file is enough: once it is written, these tests use nothing of the library's."""

import json

import numpy as np
import pytest


@pytest.fixture(scope="module")
def path(go9, tmp_path_factory):
    path = tmp_path_factory.mktemp("onnx") / "go9.onnx"
    go9.export_onnx(path)
    return path


@pytest.fixture(scope="module")
def session(path):
    import onnxruntime  # here, once conftest.py has switched its telemetry off

    return onnxruntime.InferenceSession(path)


@pytest.fixture(scope="module")
def facts(session):
    stored = session.get_modelmeta().custom_metadata_map
    return {key: json.loads(text) for key, text in stored.items()}


@pytest.fixture(scope="module")
def vectors(facts):
    return {vector["name"]: vector for vector in facts["test_vectors"]["vectors"]}


def near(point, steps=((0, 1), (1, 0), (0, -1), (-1, 0))):
    places = [(point // 9 + down, point % 9 + right) for down, right in steps]
    return [9 * row + column for row, column in places if 0 <= row < 9 and 0 <= column < 9]


def chain_and_liberties(stones, point):
    chain = [point]
    for stone in chain:
        chain += [p for p in near(stone) if stones.get(p) == stones[point] and p not in chain]
    return chain, {p for stone in chain for p in near(stone) if p not in stones}


def after(stones, point, colour):
    stones = stones | {point: colour}
    for other in near(point):
        if stones.get(other) == -colour:
            chain, liberties = chain_and_liberties(stones, other)
            stones = {p: c for p, c in stones.items() if liberties or p not in chain}
    return stones


def planes_from_the_metadata(moves):
    """As a stranger would write them, but for the two ladder planes. Black is 1, and White -1."""
    history, played_at, own = [{}], {}, 1
    for turn, move in enumerate(moves):
        if move != 81:
            history.append(after(history[-1], move, own))
            played_at[move] = turn
        own = -own
    stones, planes = history[-1], [[] for _ in range(49)]
    for point in range(81):
        ones = [{own: 0, -own: 1, None: 2}[stones.get(point)], 3, *([48] if own == 1 else [])]
        counts = {}
        if point in stones:
            liberties = chain_and_liberties(stones, point)[1]
            counts = {4: len(moves) - played_at[point], 12: len(liberties)}
        else:
            new = after(stones, point, own)
            chain, liberties = chain_and_liberties(new, point)
            if liberties and new not in history:
                counts = {20: len(stones) + 1 - len(new), 36: len(liberties)}
                counts[28] = len(chain) if len(liberties) == 1 else 0
                diagonals = near(point, ((1, 1), (1, -1), (-1, 1), (-1, -1)))
                enemies = sum(stones.get(p) == -own for p in diagonals)
                is_enclosed = all(stones.get(p) == own for p in near(point))
                if not (is_enclosed and enemies <= (1 if len(diagonals) == 4 else 0)):
                    ones.append(46)
        ones += [first + min(count, 8) - 1 for first, count in counts.items() if count]
        for plane in ones:
            planes[plane].append(point)
    return planes


def test_it_describes_every_input_output_and_plane(session, facts, path):
    assert list(facts["inputs"]) == [each.name for each in session.get_inputs()]
    assert list(facts["outputs"]) == [each.name for each in session.get_outputs()]
    assert (facts["model"], facts["board_size"], facts["feature_version"]) == ("go9", 9, 1)
    assert facts["komi_range"][0] <= 7 <= facts["komi_range"][1]
    features = facts["planes"]["features"]
    assert [f["first"] + n for f in features for n in range(f["count"])] == list(range(49))
    assert b"dual_head.py" not in path.read_bytes()  # nor any other path on the author's machine


def test_the_planes_can_be_written_from_it(vectors):
    for name, vector in vectors.items():
        mine, given = planes_from_the_metadata(vector["moves"]), vector["planes"]
        assert mine[:44] + mine[46:] == given[:44] + given[46:], name


def test_its_vectors_cover_captures_ko_eyes_and_ladders(vectors):
    a1, b1, c1, b2, c2, b3 = 72, 73, 74, 64, 65, 55
    assert vectors["two stones can be captured"]["planes"][21] == [c1]
    assert vectors["a ko that may not be retaken"]["planes"][20] == []
    assert vectors["the ko may be retaken after a threat"]["planes"][20] == [b2]
    assert vectors["a ladder works"]["planes"][44] == [b3]
    assert vectors["the ladder is broken"]["planes"][44] == []
    assert vectors["its prey cannot escape"]["planes"][45] == []
    assert vectors["its prey can escape"]["planes"][45] == [c2]
    sensible = vectors["a true eye and a false one"]["planes"][46]
    assert c1 in sensible and not {a1, b1} & set(sensible)


def test_it_gives_its_vectors_outputs(session, facts, vectors):
    for vector in vectors.values():
        planes = np.zeros((49, 81), np.float32)
        for plane, points in zip(planes, vector["planes"], strict=True):
            plane[points] = 1
        moves = vector["moves"]
        komi = vector["white_komi"] if len(moves) % 2 else -vector["white_komi"]
        passed = moves[-1:] == [81]
        assert (komi, passed) == (vector["komi"], vector["passed"])
        feed = {"planes": planes.reshape(49, 9, 9), "komi": komi, "passed": passed}
        outputs = session.run(None, {name: np.float32([each]) for name, each in feed.items()})
        for name, output in zip(facts["outputs"], outputs, strict=True):
            assert output[0] == pytest.approx(np.array(vector["outputs"][name]), abs=1e-3)
