"""The words of a record, in whatever encoding it was saved, as UTF-8.

A record's structure is ASCII, and is found in its bytes. Only names and comments are decoded, so a
wrong guess at their encoding cannot change a size or a move.
"""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress

import chardet

SAMPLE_BYTES = 20_000

# Files that name these encodings, however they spell them, often use characters of a wider one.
_WIDER = {
    **dict.fromkeys(("gb2312", "gbk", "xgbk"), "gb18030"),
    **dict.fromkeys(("euckr", "ksc56011987", "windows949"), "cp949"),
    **dict.fromkeys(("shiftjis", "sjis", "xsjis", "windows31j"), "cp932"),
}


def without_mark(data: bytes) -> bytes:
    """A file less its byte order mark. UTF-16, whose structure is not ASCII, becomes UTF-8."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="ignore").encode() == data


def recoded(values: Iterable[bytes], declared: str = "") -> dict[bytes, bytes]:
    """The UTF-8 for each of a file's values that needs it.

    Unless another encoding is `declared`, a value that is whole UTF-8 is taken to be so. One
    damaged name then spoils no other.
    """
    named = _codec(declared)
    is_ready = bytes.isascii if named else is_utf8
    if not (foreign := [value for value in dict.fromkeys(values) if not is_ready(value)]):
        return {}
    sample = b" ".join(foreign)[:SAMPLE_BYTES]
    encoding = named or _codec(chardet.detect(sample)["encoding"] or "") or "utf-8"
    return {value: value.decode(encoding, "replace").encode() for value in foreign}


def _codec(name: str) -> str | None:
    """Python's name for an encoding that extends ASCII, other than UTF-8."""
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(_WIDER.get(re.sub(r"[\W_]", "", name.lower()), name)).name
        if rb"[\u+a-]".decode(name, "replace") == r"[\u+a-]" and not name.startswith("utf"):
            return name
    return None
