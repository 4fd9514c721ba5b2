"""Text as people save it: in UTF-8, UTF-16 with a byte-order mark or Windows-1252."""

import re
import unicodedata
from math import inf

from nqueens_batch.errors import InputError

DELIMITERS = ",;\t|"
LONGEST_LINE = 32_000_000  # characters; a million queens take 7 to 20 MB

_TERMINAL_CODE = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+\x07?|[ -/]*+[0-~])"
_INVISIBLE = re.compile(rf"[\ufeff\ufe0e\ufe0f\u200b-\u200f\u2060\x1a]|{_TERMINAL_CODE}")
_UNUSUAL = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\uff01-\uff5e]")  # spaces, wide ASCII
_GROUP_SPACE = re.compile(r"(?<=[0-9])[\u00a0\u2009\u202f](?=[0-9]{3}(?![0-9]))")
_FENCE = re.compile(r"^[ \t]*+```\w*+[ \t]*+$", re.M)


def encoding_of(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The library's scores expect prose, and take a drawn board for noise. These settings switch them off.
    matches = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=inf,
        language_threshold=inf,
        preemptive_behaviour=False,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
    )
    if not matches or "\0" in str(matches[0]):
        raise InputError(f"{name} is not a text file; save it as CSV or plain text, in UTF-8")
    return matches[0].encoding


def decode(content: bytes, name: str = "the file") -> str:
    """The text of a whole file. Every line ends in `\\n`."""
    return re.sub(r"\r\n?", "\n", content.decode(encoding_of(content, name))).removeprefix("\ufeff")


def tidied(text: str) -> str:
    """The text without what pasting and joining files leave in it. Every line keeps its number."""
    if not text.isascii() or "\x1a" in text or "\x1b" in text:
        text = _GROUP_SPACE.sub("", _INVISIBLE.sub("", text))
        text = _UNUSUAL.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _FENCE.sub("", text) if "```" in text else text


def quoted(text: str) -> str:
    """The start of a piece of a file, safe to show on one line."""
    text = text.strip()
    return repr(text if len(text) <= 48 else text[:45] + "...")
