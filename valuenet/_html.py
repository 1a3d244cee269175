"""Boards and small tables as HTML, by which the library's objects show themselves in a notebook."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import numpy as np

from valuenet.errors import printable

MOST_ROWS = 12
POINT = 22  # pixels


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], count: int = 0) -> str:
    """`count` is the number of rows that there would be, if only the first are given."""
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    more = f"<p>The first {MOST_ROWS} of {count:,}</p>" if count > MOST_ROWS else ""
    return f'<div dir="ltr"><table><tr>{head}</tr>{body}</table>{more}</div>'


def facts(title: str, known: Mapping[str, object]) -> str:
    return table([printable(title), ""], [row for row in known.items() if row[1] != ""])


def columns(named: Mapping[str, Sequence[object] | np.ndarray | None]) -> str:
    """A row for each position. A column that is None or all NaN is left out."""
    kept = {
        name: each for name, each in named.items() if each is not None and any(x == x for x in each)
    }
    rows = list(zip(*kept.values(), strict=True))
    return table(list(kept), rows[:MOST_ROWS], len(rows))


def board(stones: np.ndarray, letters: str, last: int | None, caption: str) -> str:
    """`stones` (size, size) is 0, 1 or 2 for empty, black or white. `last` is a move's index."""
    size, shapes = len(stones), []
    for n in range(size):
        shapes += [
            f'<path d="M0 {n}H{size - 1}M{n} 0V{size - 1}" stroke="#543" stroke-width=".05"/>',
            f'<text x="{n}" y="{size + 0.05}">{letters[n]}</text>',
            f'<text x="-1" y="{n + 0.17}">{size - n}</text>',
        ]
    for row, column in np.argwhere(stones).tolist():
        fill, ring = ("#222", "#fff") if stones[row, column] == 1 else ("#fff", "#222")
        circle = f'<circle cx="{column}" cy="{row}" stroke-width=".06"'
        shapes.append(f'{circle} r=".46" fill="{fill}" stroke="#222"/>')
        if row * size + column == last:
            shapes.append(f'{circle} r=".22" fill="none" stroke="{ring}"/>')
    side = size + 1.3
    return (
        f'<div dir="ltr"><svg role="img" aria-label="{escape(caption)}" width="{POINT * side:.0f}" '
        f'viewBox="-1.6 -.8 {side} {side}" style="max-width:100%;background:#e8c582" fill="#543" '
        f'font-size=".5" text-anchor="middle">{"".join(shapes)}</svg><p>{escape(caption)}</p></div>'
    )


def _cell(value: object) -> str:
    text = f"{value:.3f}" if isinstance(value, float | np.floating) else printable(value)
    return f"<td><bdi>{escape(text)}</bdi></td>"
