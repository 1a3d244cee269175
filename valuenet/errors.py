"""The error for input that cannot be used. Any other `ValueError` is a bug."""


class BadInput(ValueError):
    """Its message is one line, safe to print whatever the names in it held."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def printable(text: object) -> str:
    """Text with a space for each control character, which a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in str(text))
