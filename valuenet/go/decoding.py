"""The words of a record, in whatever encoding it was saved, as UTF-8.

A record's structure is ASCII, and is found in its bytes. Only names and comments are decoded, so a
wrong guess at their encoding cannot change a size or a move.
"""

import logging
import re
from collections.abc import Iterable

from bs4 import UnicodeDammit

SAMPLE_BYTES = 20_000

# It would log a line that names no file for each damaged name, and an archive can have thousands.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

# Files that name these encodings, however they spell them, often use characters of a wider one.
_WIDER = {
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("euckr", "ksc56011987", "windows949"), "cp949"),
    **dict.fromkeys(("shiftjis", "sjis", "xsjis", "windows31j"), "cp932"),
}


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="ignore").encode() == data


def recoded(values: Iterable[bytes], declared: str = "") -> dict[bytes, bytes]:
    """The UTF-8 for each of a file's values that needs it.

    Unless another encoding is `declared`, a value that is whole UTF-8 is taken to be so. One
    damaged name then spoils no other.
    """
    plain_name = re.sub(r"[\W_]", "", declared.lower())
    named = [] if plain_name in ("", "utf8") else [_WIDER.get(plain_name, declared)]
    is_ready = bytes.isascii if named else is_utf8
    foreign = [value for value in dict.fromkeys(values) if not is_ready(value)]
    if not foreign:
        return {}
    sample = b" ".join(foreign)
    if len(sample) > SAMPLE_BYTES:
        sample = sample[:SAMPLE_BYTES].rsplit(b" ", 1)[0]
    encoding = UnicodeDammit(sample, named).original_encoding or "utf-8"
    return {value: value.decode(encoding, "replace").encode() for value in foreign}
