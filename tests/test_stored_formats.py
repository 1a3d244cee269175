"""Every released file format still opens. A new version adds files to `stored`."""

import shutil
from pathlib import Path

import pytest

import valuenet as vn
from helpers import played

STORED = Path(__file__).parent / "stored"
POSITION = played(vn.Position(3, 0.5), "B2 A1")


@pytest.mark.parametrize(
    ("name", "value", "first_move"),
    [
        ("run-1", 0.06167, None),
        ("policy-1.safetensors", None, 0.13163),
        ("dual-1.safetensors", 0.12159, 0.11861),
    ],
)
def test_a_stored_model_gives_the_answers_it_gave_when_saved(name, value, first_move):
    result = vn.load_model(STORED / name, "cpu").evaluate([POSITION])
    assert value is None or result.value[0] == pytest.approx(value, abs=1e-4)
    assert first_move is None or result.policy[0, 0] == pytest.approx(first_move, abs=1e-4)


def test_a_stored_run_resumes_on_its_stored_dataset(tmp_path):
    data = vn.Dataset.load(STORED / "dataset-1.safetensors")
    assert (len(data), data.game_count) == (941, 60)
    folder = shutil.copytree(STORED / "run-1", tmp_path / "run")
    network, settings = vn.ValueNetwork(49, 2, 2, 3), vn.Settings(steps=20, batch_size=8)
    result = vn.train(network, data, settings, folder=folder, device="cpu", progress_bar=False)
    assert result.model.evaluate([POSITION]).value[0] == pytest.approx(0.06167, abs=1e-4)
