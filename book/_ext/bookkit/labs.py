"""A lab's cells as nbgrader wants them, in the solved copy and in the student's."""

import re
from typing import Any

BLANK = "YOUR CODE HERE"  # a comment, which the prose quotes
_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION$.*?### END SOLUTION$", re.MULTILINE | re.DOTALL)


def unsolved(code: str) -> str:
    return _SOLUTION.sub(rf"\1# {BLANK}\n\1raise NotImplementedError()", code)


def cell_metadata(name: str) -> dict[str, Any]:
    """`answer-…` is the student's, `check-…` earns a point, and marking restores all others."""
    is_answer, is_check = name.startswith("answer-"), name.startswith("check-")
    nbgrader = {
        "grade": is_check,
        "grade_id": name,
        "locked": not is_answer,
        **({"points": 1} if is_check else {}),
        "schema_version": 3,
        "solution": is_answer,
        "task": False,
    }
    return {"deletable": False, "editable": not is_check, "nbgrader": nbgrader}
