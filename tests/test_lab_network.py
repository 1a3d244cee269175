"""Lab 1's checks accept right answers, and give each usual mistake its own hint."""

import re

import pytest
from torch.nn import functional as F

from labs import solution, untouched
from valuenet.labs import network as lab
from valuenet.labs.checking import NotYet

PAGE = "lab-1-network"
CHECKS = {
    "convolve": lab.check_convolution,
    "weight_shapes": lab.check_shapes,
    "trunk": lab.check_trunk,
    "head": lab.check_head,
    "values": lab.check_values,
}
PAD = "padded = torch.nn.functional.pad(features, [k // 2] * 4)"
LAYER = "torch.relu(convolve(features, weight, bias))"
DEPTH = 'while f"trunk.{step}.weight" in weights:'
POINTS = "convolve(features, weight, bias).flatten(1)"
END = 'torch.tanh(connect(hidden, "output"))[:, 0]'
MEAN = "torch.stack(answers).mean(dim=0)"
MISTAKES = [
    ("convolve", PAD, "padded, size = features, size - k + 1", "shrunk"),
    ("convolve", "[k // 2] * 4", '[k // 2] * 4, "circular"', "Only the edges"),
    ("convolve", "[k // 2] * 4", "[0, k - 1] * 2", "Centre the window"),
    ("convolve", "weight[:, :, i, j]", "weight[:, :, -1 - i, -1 - j]", "flipped"),
    ("convolve", "weight[:, :, i, j]", "weight[:, :, j, i]", "transposed"),
    ("convolve", "total = bias[:, None, None]", "total = 0", "exactly once"),
    ("convolve", "total = bias[", "total = k * k * bias[", "exactly once"),
    ("convolve", "return total", "return total.relu()", "Leave the ReLU"),
    ("convolve", "return total", "return total[0]", "but has (4, 7, 7)"),
    ("convolve", "return total", "return torch.conv2d(padded, weight, bias)", "sums yourself"),
    ("convolve", "return total", "return", "return its result"),
    ("convolve", "return total", "return total.numpy()", "torch.float32"),
    ("convolve", "return total", "return total.double()", "torch.float32"),
    ("convolve", "total = bias[:, None, None]", "total = bias", "shape it (f, 1, 1)"),
    ("convolve", "[k // 2] * 4", "[1] * 4", "border from k"),
    ("convolve", "[k // 2] * 4", "[2] * 4", "border from k"),
    ("convolve", "features.shape[-1], weight.shape[-1]", "features.shape[-1], 3", "border from k"),
    ("convolve", "ncyx,fc->nfyx", "ncyx,cf->nfyx", "Your code stopped"),
    ("trunk", "return features", "return features.numpy()", "torch.float32"),
    ("head", END, END + ".tolist()", "torch.float32"),
    ("weight_shapes", "return shapes", "return list(shapes)", "dictionary"),
    ("weight_shapes", "{2 * layer}", "{layer}", "even numbers"),
    ("weight_shapes", "range(1, layers)", "range(1, layers + 1)", "has no trunk.12.weight"),
    ("weight_shapes", "(filters, 49, 5, 5)", "(filters, 48, 5, 5)", "trunk.0.weight cannot"),
    ("weight_shapes", "(256, size * size)", "(size * size, 256)", "hidden.weight cannot"),
    ("weight_shapes", "(256, size * size)", "(256, 81)", "hidden.weight cannot"),
    ("weight_shapes", 'shapes[f"{name}.bias"] = shape[:1]', "", "trunk.0.bias is missing"),
    ("trunk", LAYER, "convolve(features, weight, bias)", "A ReLU follows"),
    ("trunk", LAYER, "convolve(features.relu(), weight, bias)", "A ReLU follows"),
    ("trunk", LAYER, "convolve(features, weight, 0 * bias).relu()", "own weight and bias"),
    ("trunk", DEPTH, "while step < 12:", "stop early"),
    ("trunk", DEPTH, "for step in sorted(range(0, len(weights) - 6, 2), key=str):", "by number"),
    ("head", POINTS, POINTS + ".relu()", "one ReLU"),
    ("head", 'torch.relu(connect(points, "hidden"))', 'connect(points, "hidden")', "one ReLU"),
    ("head", ".flatten(1)", ".mT.flatten(1)", "row by row"),
    ("head", ".flatten(1)", ".reshape(1, -1)", "mixed together"),
    ("head", ".flatten(1)", ".reshape(-1, len(features)).T", "mixed together"),
    ("head", "torch.tanh(", "torch.sigmoid(", "End with tanh"),
    ("head", "torch.tanh(", "(", "End with tanh"),
    ("head", END, END.removesuffix("[:, 0]"), "but has (3, 1)"),
    ("head", END, END.replace("[:, 0]", ".squeeze()"), "but has ()"),
    ("head", ' + weights[f"{name}.bias"]', "", "its bias"),
    ("values", MEAN, "sum(answers)", "Take the mean"),
    ("values", MEAN, "sum(answers) / 8", "Take the mean"),
    ("values", MEAN, "torch.stack(answers).mean(dim=1)", "but has (1,)"),
    ("values", MEAN, MEAN + " * torch.tensor([1, -1] * 3)", "side to move"),
    ("values", "(upright, symmetry)", "(upright, 0)", "each listed symmetry"),
    ("values", "vn.feature_planes(p)", "vn.feature_planes(p)[::-1]", "unchanged"),
]


@pytest.mark.parametrize("name", CHECKS)
def test_the_solution_passes(name, capsys):
    CHECKS[name](solution(PAGE)[name])
    assert "Correct" in capsys.readouterr().out


@pytest.mark.parametrize("name", CHECKS)
def test_no_answer_fails(name):
    with pytest.raises(NotYet, match="Not answered"):
        CHECKS[name](untouched)


@pytest.mark.parametrize(("name", "old", "new", "hint"), MISTAKES)
def test_a_mistake_gets_its_hint(name, old, new, hint):
    with pytest.raises(NotYet, match=re.escape(hint)):
        CHECKS[name](solution(PAGE, old, new)[name])


def test_other_right_answers_pass(capsys):
    def by_unfolding(features, weight, bias):
        k = weight.shape[-1]
        sums = weight.view(len(weight), -1) @ F.unfold(features, k, padding=k // 2)
        return (sums + bias[:, None]).unflatten(2, features.shape[2:])

    lab.check_convolution(by_unfolding)
    lab.check_shapes(solution(PAGE, "shape[:1]", "[shape[0]]")["weight_shapes"])
    lab.check_values(solution(PAGE, MEAN, "np.mean(answers, axis=0)")["values"])
    assert capsys.readouterr().out.count("Correct") == 3
