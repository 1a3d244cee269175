"""Comments and docstrings in each edition's language. The code itself exists once."""

import ast
import io
import re
import tokenize

from bookkit import sources

# Array shapes, single symbols and nbgrader's marks are the same in every language.
_WORDLESS = re.compile(r"\([^()]*\)((,| ->) \([^()]*\))*|\w|#+ (BEGIN|END) SOLUTION")


def found_in(code: str) -> dict[int, str]:
    """The text of each comment and docstring that has words, by its line, counted from 0."""
    texts = {
        token.start[0] - 1: token.string[1:].strip()
        for token in tokenize.generate_tokens(io.StringIO(code).readline)
        if token.type == tokenize.COMMENT
    }
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and (text := ast.get_docstring(node)):
            if node.body[0].lineno != node.body[0].end_lineno:
                raise ValueError(f"the docstring of {node.name} must be one line")
            texts[node.body[0].lineno - 1] = text
    return {line: text for line, text in texts.items() if not _WORDLESS.fullmatch(text)}


def translated(code: str, language: str) -> str:
    """A comment that the table lacks stays as it is, and a test reports it."""
    lines, table = code.split("\n"), sources.comments(language)
    for line, english in found_in(code).items():
        before, _, after = lines[line].rpartition(english)
        lines[line] = before + table.get(english, english) + after
    return "\n".join(lines)
