"""Tiny KataGo network files with random weights, written for the tests."""

import gzip

import numpy as np


def network_bytes(blocks=("ordinary", "gpool"), version=8, text=False, width=4):
    """The file's content before gzip. The weights do not depend on `text`."""
    random, parts = np.random.default_rng(0), []

    def words(*items):
        parts.append("\n".join(map(str, items)).encode() + b"\n")

    def array(count, scale=0.3, mean=0.0):
        numbers = (mean + scale * random.standard_normal(count)).astype("<f4")
        if text:
            words(" ".join(map(str, numbers)))
        else:
            parts.append(b"@BIN@" + numbers.tobytes() + b"\n")

    def convolution(inputs, outputs, side=3):
        words("conv", side, side, inputs, outputs, 1, 1)
        array(side * side * inputs * outputs, scale=1 / side / inputs**0.5)

    def matrix(inputs, outputs, bias=False):
        words("matrix", inputs, outputs)
        array(inputs * outputs)
        if bias:
            words("bias", outputs)
            array(outputs)

    def norm_and_relu(channels, has_scale=1):
        words("norm", channels, 0.001, has_scale, 1)
        for mean in (0, 1, *[1] * has_scale, 0):
            array(channels, scale=0.1, mean=mean)
        words("relu")

    def with_pooled_bias(side):
        convolution(width, 3, side)
        convolution(width, 2, side)
        norm_and_relu(2)
        matrix(6, 3)
        norm_and_relu(3)

    words("tiny", version, 22, 19, "trunk", len(blocks), width, 3, 3, 2, 2)
    convolution(22, width)
    matrix(19, width)
    for kind in blocks:
        words(f"{kind}_block", "block")
        norm_and_relu(width, has_scale=0)
        if kind == "gpool":
            with_pooled_bias(3)
        else:
            convolution(width, 3)
            norm_and_relu(3)
        convolution(3, width)
    norm_and_relu(width)

    words("policy")
    with_pooled_bias(1)
    convolution(3, 1, 1)
    matrix(6, 1)

    words("value")
    convolution(width, 2, 1)
    norm_and_relu(2)
    matrix(6, 5, bias=True)
    words("relu")
    matrix(5, 3, bias=True)
    matrix(5, 4, bias=True)
    convolution(2, 1, 1)
    return b"".join(parts)


def write_network(path, **options):
    path.write_bytes(gzip.compress(network_bytes(text=".txt" in path.suffixes, **options)))
    return path
