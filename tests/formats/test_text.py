"""Text in each documented encoding, however short, long or unlike prose it is."""

import pytest
from verifying import save

from nqueens_batch import InputError
from nqueens_batch.support.text import as_text, decode, open_source

TEXTS = [
    "",
    "0",
    "8,92\n",
    "Größe;Lösungen\n4;2\n",
    "·Q··\n···Q\nQ···\n··Q·\n",
    ".Q..\n…Q\nQ…\n..Q.\n",
    "1\xa03\xa00\xa02\n",
    "\x1b[31mQ\x1b[0m . .\n",
    *(start + "···Q\n" * 20_000 for start in ("", " ", "  ")),  # one of them is cut inside a character
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_whole_and_as_a_stream(tmp_path, encoding):
    for text in TEXTS + (["♛", "│♛│ │\n" * 4, "⬜👑⬜⬜\n" * 4] if encoding != "cp1252" else []):
        content = text.replace("\n", "\r\n").encode(encoding)
        assert decode(text.encode(encoding)) == decode(content) == text
        with open_source(save(tmp_path, content)) as file:
            assert as_text(file, "input").read().removeprefix("\ufeff") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_is_refused(encoding):
    with pytest.raises(InputError, match="in UTF-8"):
        decode("8,92\n".encode(encoding))


@pytest.mark.parametrize(("line", "stray"), [("·♛··\n", b"\xe9"), ("1 3 0 2\n", b"\x81")])
def test_a_stray_byte_late_in_a_file_spoils_only_itself(tmp_path, line, stray):
    with open_source(save(tmp_path, line.encode() * 9_000 + stray)) as file:
        assert as_text(file, "input").read() == line * 9_000 + "\ufffd"
