"""Each shipped model has a row in a card's table, and the row is true of its file.

The row's SHA-256 names the weights that the card's measured figures belong to. If it fails after a
model is trained again, measure those figures again before changing it.
"""

import hashlib

import pytest

import valuenet as vn
from valuenet.go.patterns import load_rollout_policy
from valuenet.storage import SHIPPED

HEADER = "| Model | Parameters | Boards | Komi | Handicap stones | SHA-256 |"
NOT_RECORDED = "–"


def rows_of(card):
    _, _, rest = card.read_text("utf-8").partition(HEADER)
    table = rest.split("\n\n")[0].strip()
    return table.splitlines()[1:]


def span(lowest, highest):
    words = f"{lowest:g}" if lowest == highest else f"{lowest:g} to {highest:g}"
    return words.replace("-", "−")


def facts_of(name):
    if name == "alphago9-rollout":  # a table of patterns, which suits any board and komi
        return [f"{load_rollout_policy().weights.size:,}", *[NOT_RECORDED] * 3]
    model = vn.load_model(name, "cpu")
    assert model.sizes == list(range(model.sizes[0], model.sizes[-1] + 1))
    return [
        f"{sum(parameter.numel() for parameter in model.network.parameters()):,}",
        span(model.sizes[0], model.sizes[-1]),
        span(*model.komi_range),
        NOT_RECORDED if model.most_handicap is None else span(0, model.most_handicap),
    ]


@pytest.mark.parametrize("file", sorted(SHIPPED.glob("*.safetensors")), ids=lambda file: file.stem)
def test_a_card_describes_the_file(file):
    digest = hashlib.sha256(file.read_bytes()).hexdigest()[:12]
    cells = [f"`{file.stem}`", *facts_of(file.stem), f"`{digest}`"]
    rows = [row for card in SHIPPED.glob("*.md") for row in rows_of(card)]
    expected = f"| {' | '.join(cells)} |"
    assert [row for row in rows if row.startswith(f"| {cells[0]} |")] == [expected]
