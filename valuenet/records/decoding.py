"""A record's bytes, in whatever encoding it was saved, as UTF-8."""

import codecs
import re
from contextlib import suppress

import chardet

SAMPLE_BYTES = 20_000

# What a file may be in without saying so. The first is also for a file that fits none of them.
DETECTABLE = (
    *("cp1252", "cp1250", "iso8859-2", "cp1251", "koi8-r", "cp1253", "cp1254"),  # Europe
    *("cp1256", "cp874"),  # Arabic and Thai
    *("gb18030", "big5", "cp932", "euc_jp", "cp949"),  # China, Japan and Korea
)

# Files that name these encodings, however they spell them, often use characters of a wider one.
WIDER = {
    **dict.fromkeys(("gb2312", "gbk", "xgbk"), "gb18030"),
    **dict.fromkeys(("euckr", "ksc56011987", "windows949"), "cp949"),
    **dict.fromkeys(("shiftjis", "sjis", "xsjis", "windows31j"), "cp932"),
    "iso88591": "cp1252",
    "iso88599": "cp1254",
    "tis620": "cp874",
}
_ASCII = bytes(range(128))
BEFORE_DECLARATION = re.compile(rb"(?=\(\s*+;[^;(]{0,2000}?CA\[)")
DECLARATION = re.compile(rb"CA\[\s*([\w -]{1,40}?)\s*\]")
# A word that is not all ASCII. In several encodings, a character's second byte may be "@" to "~".
WORD = re.compile(rb"[A-Za-z]{0,20}+(?:[\x80-\xff]++[@-~]?+[a-z]*+)++")


def as_utf8(data: bytes) -> bytes:
    """Without a byte order mark, and with U+FFFD for each byte that cannot be decoded."""
    if data.isascii():
        return data
    records = BEFORE_DECLARATION.split(data)  # each game of a collection may have its own CA
    text = "".join(record.decode(_encoding(record), "replace") for record in records)
    return text.removeprefix("\ufeff").encode()


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    not_utf8 = len(data) - len(data.decode(errors="ignore").encode())  # in bytes
    if not not_utf8:  # editors save as UTF-8 and leave CA as it was
        return "utf-8"
    declaration = DECLARATION.search(data)
    if declaration and (declared := _codec(declaration[1].decode())):
        return declared
    if not_utf8 < len(data.translate(None, _ASCII)) / 3:  # Fox breaks a byte in many of its files
        return "utf-8"
    words = b" ".join(WORD.findall(data))[:SAMPLE_BYTES]  # the moves would swamp a short name
    guesses = chardet.detect_all(words, ignore_threshold=True)  # the likeliest first
    names = (_codec(guess["encoding"] or "") for guess in guesses)
    return next((name for name in names if name in DETECTABLE), DETECTABLE[0])


def _codec(name: str) -> str | None:
    """Python's name for an encoding that extends ASCII, other than UTF-8."""
    with suppress(LookupError, UnicodeError):
        name = codecs.lookup(WIDER.get(re.sub(r"[\W_]", "", name.lower()), name)).name
        if rb"[\u+a-]".decode(name, "replace") == r"[\u+a-]" and not name.startswith("utf"):
            return name
    return None
