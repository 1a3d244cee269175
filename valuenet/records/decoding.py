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

# A character of UTF-8 with "?" for one of its bytes, as Fox writes it, or without its last byte.
# The bytes are as "surrogateescape" leaves them: DC80 to DCBF continue a character.
_BROKEN_CHARACTER = re.compile(
    r"[\udcc2-\udcf4]{0}*\?{0}*|\?{0}+|[\udce0-\udcf4]{0}+".format(r"[\udc80-\udcbf]")
)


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
    damaged name then spoils no other, and a broken byte spoils only its own character.
    """
    named, distinct = _codec(declared), list(dict.fromkeys(values))
    is_ready = bytes.isascii if named else is_utf8
    if not (foreign := [value for value in distinct if not is_ready(value)]):
        return {}
    has_whole_characters = not b" ".join(distinct).decode(errors="ignore").isascii()
    if not named and (has_whole_characters or declared.upper() == "UTF-8"):
        mended = {value: _with_broken_characters_replaced(value) for value in foreign}
        if all(map(is_utf8, mended.values())):
            return mended
    sample = b" ".join(foreign)[:SAMPLE_BYTES]
    encoding = named or _codec(chardet.detect(sample)["encoding"] or "") or "utf-8"
    return {value: value.decode(encoding, "replace").encode() for value in foreign}


def _with_broken_characters_replaced(value: bytes) -> bytes:
    text = value.decode(errors="surrogateescape")
    return _BROKEN_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", text).encode(errors="surrogateescape")


def _codec(name: str) -> str | None:
    """Python's name for an encoding that extends ASCII, other than UTF-8."""
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(_WIDER.get(re.sub(r"[\W_]", "", name.lower()), name)).name
        if rb"[\u+a-]".decode(name, "replace") == r"[\u+a-]" and not name.startswith("utf"):
            return name
    return None
