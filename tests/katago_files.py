"""Tiny KataGo network files with random weights, and the answers that they should give."""

import gzip
from functools import reduce

import numpy as np

TRANSFORMER = {"version": 17, "blocks": ("attention", "ffn"), "width": 8, "last_norm": "rms"}
SAFE_WITHOUT_SUICIDE = """
    O . X . X
    . X X X X
    X X X X X
    . . . . .
    . . . . .
"""
ACTIVATIONS = {
    "RELU": lambda x: np.maximum(x, 0),
    "MISH": lambda x: x * np.tanh(np.log1p(np.exp(x))),
    "SILU": lambda x: x / (1 + np.exp(-x)),
    "IDENTITY": lambda x: x,
}
HEADS, KEY_WIDTH, VALUE_WIDTH, EPSILON, THETA = 4, 8, 3, 0.001, 100.0


def chain(*layers):
    return lambda x: reduce(lambda result, layer: layer(result), layers, x)


def pool(x, for_value=False):
    mean, k = x.mean((0, 1)), (len(x) - 14) / 10
    return np.concatenate([mean, k * mean, (k * k - 0.1) * mean if for_value else x.max((0, 1))])


class TinyFile:
    """Each method writes an item, and returns it as a function of (size, size, channels).

    blocks: "ordinary", "gpool", "attention", "ffn", or a tuple of those for a nested block.
    """

    def __init__(self, blocks=("ordinary", "gpool"), version=8, text=False, width=4, **choices):
        self.random, self.parts = np.random.default_rng(0), []
        self.version, self.text, self.choice = version, text, choices.get
        last_norm, self.lead_unit = self.choice("last_norm", "batch"), self.choice("lead_unit", 20)
        self.words("tiny", version, 22, 19)
        self.words_from(13, 1, 2, 3, self.lead_unit, 5, 6, 7)
        self.words_from(15, *(int(self.choice(key, 0)) for key in ("human", "suicide")), *[0] * 6)
        self.words("trunk", len(blocks), width, 3, 3, 2, 2)
        self.words_from(15, int(last_norm != "batch"), *[0] * 5)
        self.from_planes, self.from_globals = self.convolution(22, width), self.matrix(19, width)
        layers = [self.block(kind, width) for kind in blocks]
        self.trunk = chain(*layers, self.last_norm(last_norm, width), self.activation())
        self.policy, self.value = self.policy_head(width), self.value_head(width)

    def answers(self, planes, global_inputs):
        """The value, the move logits, the ownership and the lead."""
        trunk = self.trunk(self.from_planes(planes) + self.from_globals(global_inputs))
        value, ownership, lead = self.value(trunk)
        return value, self.policy(trunk), ownership, lead

    def words(self, *items):
        self.parts.append("\n".join(map(str, items)).encode() + b"\n")

    def words_from(self, version, *items):
        if self.version >= version:
            self.words(*items)

    def array(self, *shape, scale=0.3, mean=0.0):
        numbers = (mean + scale * self.random.standard_normal(shape)).astype("<f4")
        if self.text:
            self.words(" ".join(map(str, numbers.flat)))
        else:
            self.parts.append(b"@BIN@" + numbers.tobytes() + b"\n")
        return numbers.astype(float)

    def convolution(self, inputs, outputs, side=3):
        self.words("conv", side, side, inputs, outputs, 1, 1)
        weight = self.array(side, side, inputs, outputs, scale=1 / side / inputs**0.5)

        def convolve(x):
            size, padded = len(x), np.pad(x, [(side // 2, side // 2)] * 2 + [(0, 0)])
            steps = np.ndindex(side, side)
            return sum(padded[r : r + size, c : c + size] @ weight[r, c] for r, c in steps)

        return convolve

    def matrix(self, inputs, outputs, has_bias=False):
        self.words("matrix", inputs, outputs)
        weight, bias = self.array(inputs, outputs), 0
        if has_bias:
            self.words("bias", outputs)
            bias = self.array(outputs)
        return lambda x: x @ weight + bias

    def activation(self):
        kind = self.choice("activation", "RELU")
        self.words("activation")
        self.words_from(11, f"ACTIVATION_{kind}")
        return ACTIVATIONS[kind]

    def norm(self, channels, has_scale=1):
        self.words("norm", channels, EPSILON, has_scale, 1)
        mean, variance = (self.array(channels, scale=0.1, mean=mean) for mean in (0, 1))
        scale = self.array(channels, scale=0.1, mean=1) if has_scale else 1
        bias = self.array(channels, scale=0.1)
        return lambda x: (x - mean) / np.sqrt(variance + EPSILON) * scale + bias

    def activated_norm(self, channels, has_scale=1):
        return chain(self.norm(channels, has_scale), self.activation())

    def rms_norm(self, channels, *flags, axes=2):
        self.words("norm", channels, EPSILON, *flags)
        gains = self.array(channels, mean=1)
        return lambda x: x / np.sqrt(np.mean(x**2, axes, keepdims=True) + EPSILON) * gains

    def last_norm(self, kind, channels):
        if kind == "batch":
            return self.norm(channels)
        norm = self.rms_norm(channels, int(kind == "spatial"), 0, axes=2 if kind == "rms" else None)
        biases = self.array(channels)
        return lambda x: norm(x) + biases

    def with_pooled_bias(self, width, side):
        """It gives 3 channels, and its pooling is returned too."""
        local, to_pool = self.convolution(width, 3, side), self.convolution(width, 2, side)
        pooled, to_bias = chain(to_pool, self.activated_norm(2), pool), self.matrix(6, 3)
        return chain(lambda x: local(x) + to_bias(pooled(x)), self.activated_norm(3)), pooled

    def block(self, kind, width):
        if isinstance(kind, tuple):
            self.words("nested_bottleneck_block", "block", len(kind))
            layers = [self.activated_norm(width), self.convolution(width, 6, 1)]
            layers += [self.block(inner, 6) for inner in kind]
            change = chain(*layers, self.activated_norm(6), self.convolution(6, width, 1))
        elif kind in ("attention", "ffn"):
            self.words(f"transformer_{kind}_block", "block")
            change = self.attention(width) if kind == "attention" else self.feed_forward(width)
        else:
            self.words(f"{kind}_block", "block")
            first = self.activated_norm(width, has_scale=0)
            if kind == "gpool":
                middle, _ = self.with_pooled_bias(width, 3)
            else:
                middle = chain(self.convolution(width, 3), self.activated_norm(3))
            change = chain(first, middle, self.convolution(3, width))
        return lambda x: x + change(x)

    def attention(self, width):
        key_heads, rotation = self.choice("key_heads", 2), self.choice("rotation", "learned")
        flags = int(rotation != "no"), int(rotation == "learned")
        self.words(HEADS, key_heads, KEY_WIDTH, VALUE_WIDTH, *flags)
        norm = self.rms_norm(width)
        widths = HEADS * KEY_WIDTH, key_heads * KEY_WIDTH, key_heads * VALUE_WIDTH
        to_queries, to_keys, to_values = (self.matrix(width, outputs) for outputs in widths)
        to_output, turn = self.matrix(HEADS * VALUE_WIDTH, width), self.turn(rotation, key_heads)

        def one_head(x, head):
            shared = head * key_heads // HEADS
            queries = turn(np.split(to_queries(x), HEADS, 2)[head], shared)
            keys = turn(np.split(to_keys(x), key_heads, 2)[shared], shared)
            weights = np.exp(np.einsum("abk,cdk->abcd", queries, keys) / KEY_WIDTH**0.5)
            weights /= weights.sum((2, 3), keepdims=True)
            return np.tensordot(weights, np.split(to_values(x), key_heads, 2)[shared])

        return chain(norm, lambda x: np.dstack([one_head(x, n) for n in range(HEADS)]), to_output)

    def turn(self, rotation, key_heads):
        per_line = np.zeros((key_heads, KEY_WIDTH // 2, 2))  # for a column, and for a row
        if rotation == "learned":
            self.words("rotation", *per_line.shape)
            per_line = self.array(*per_line.shape)
        elif rotation == "fixed":
            self.words("rotation", THETA)
            per_line[:] = [[0, 1], [0, THETA**-0.5], [1, 0], [THETA**-0.5, 0]]

        def turned(vectors, key_head):
            rows, columns = np.indices(vectors.shape[:2])
            angles = np.dstack([columns, rows]) @ per_line[key_head].T
            x, y, cos, sin = vectors[..., ::2], vectors[..., 1::2], np.cos(angles), np.sin(angles)
            return np.dstack([x * cos - y * sin, x * sin + y * cos])  # any order will do

        return turned

    def feed_forward(self, width):
        is_gated = self.choice("gated", True)
        self.words(width, 5, int(is_gated))
        norm, hidden = self.rms_norm(width), chain(self.matrix(width, 5), ACTIVATIONS["SILU"])
        gate = self.matrix(width, 5) if is_gated else lambda _: 1
        return chain(norm, lambda x: hidden(x) * gate(x), self.matrix(5, width))

    def policy_head(self, width):
        channels = 1 if self.version < 12 else 4 if self.version == 16 else 2
        self.words("policy")
        self.words_from(17, channels, 0, 0, 0)
        features, pooled = self.with_pooled_bias(width, 1)
        moves = chain(features, self.convolution(3, channels, 1))
        if self.version >= 15:
            pooled = chain(pooled, self.matrix(6, 6, has_bias=True), self.activation())
        passing = chain(pooled, self.matrix(6, channels))
        return lambda x: np.append(moves(x)[..., 0], passing(x)[0])

    def value_head(self, width):
        self.words("value")
        self.words_from(17, 0, 0, 0)
        to_features = chain(self.convolution(width, 2, 1), self.activated_norm(2))
        to_hidden = chain(self.matrix(6, 5, has_bias=True), self.activation())
        to_outcomes = self.matrix(5, 3, has_bias=True)
        to_scores = self.matrix(5, 6 if self.version >= 9 else 4, has_bias=True)
        to_ownership = self.convolution(2, 1, 1)

        def head(x):
            features = to_features(x)
            hidden = to_hidden(pool(features, for_value=True))
            win, loss, _ = np.exp(to_outcomes(hidden))
            ownership = np.tanh(to_ownership(features)[..., 0])
            return (win - loss) / (win + loss), ownership, self.lead_unit * to_scores(hidden)[2]

        return head


def network_bytes(**options):
    """The file's content before gzip. The weights do not depend on `text`."""
    return b"".join(TinyFile(**options).parts)


def write_network(path, **options):
    content = network_bytes(text=".txt" in path.suffixes, **options)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path
