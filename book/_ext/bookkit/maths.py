"""Formulas as MathML. Browsers draw it themselves, so it needs no script and no download."""

import re

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.writers.html5 import HTML5Translator


def write(writer: HTML5Translator, node: nodes.Element) -> None:
    latex = re.sub(r"(=|quad) ([+-]\d)", r"\1 {\2}", node.astext())  # spaced as a sign, not a sum
    latex = re.sub(r"\\log (?=[a-z])", r"\\log\\, ", latex)  # the converter leaves no gap
    writer.body.append(convert(latex) if isinstance(node, nodes.math) else displayed(latex))
    raise nodes.SkipNode


def displayed(latex: str) -> str:
    """MathML never breaks a line, so this gives parts that can: equations, and their sides."""
    equations = [
        "".join(convert(side, display="block") for side in _split(equation, "(?= = )"))
        for equation in _split(latex, r"(?<=\\qquad)")
    ]
    return f'<div class="formula"><span>{"</span><span>".join(equations)}</span></div>'


def _split(latex: str, places: str) -> list[str]:
    """Cut at those places that are outside every bracket."""
    parts: list[str] = []
    for piece in re.split(places, latex):
        if parts and _is_open(parts[-1]):
            parts[-1] += piece
        else:
            parts.append(piece)
    return [part.removesuffix(r"\qquad").strip() for part in parts]


def _is_open(latex: str) -> bool:
    return len(re.findall(r"[{(\[]|\\begin", latex)) > len(re.findall(r"[})\]]|\\end", latex))
