"""Helpers for the tests of the board readers and of `verify`."""

import codecs

from hypothesis import strategies as st

from nqueens_batch.verify import Request, verify_path

# It has no symmetry, so every turn or mirror image of it is another solution.
LOPSIDED = (0, 4, 7, 5, 2, 6, 1, 3)


def _for_windows(text):
    try:
        return text.encode("cp1252")
    except UnicodeEncodeError:
        return text.encode()


SAVED = {
    "clean": str.encode,
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "empty lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "indented": lambda text: ("  " + text.replace("\n", "\n  ")).encode(),
    "title": lambda text: _for_windows("Résultats of week 3\nsaved 2024-01-05 12:30\n\n" + text),
    "fenced": lambda text: f"```text\n{text}\n```\n".encode(),
    "wide digits": lambda text: text.replace("2", "\uff12").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
}


def save(folder, content):
    path = folder / "input"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def check(folder, content, **request):
    return verify_path(save(folder, content), Request(**request))


def faults(verdict):
    return [(finding.kind, finding.line) for finding in verdict.findings]


def joined(solution, separator=" ", base=0):
    return separator.join(str(column + base) for column in solution)


def lines(solutions, separator=" ", base=0):
    return "".join(joined(solution, separator, base) + "\n" for solution in solutions)


def picture(solution, queen="Q", empty=".", separator=""):
    squares = range(len(solution))
    return [separator.join(queen if square == column else empty for square in squares) for column in solution]


@st.composite
def mutations(draw, samples):
    """One of the samples with a few pieces cut out, repeated or put in."""
    content = draw(st.sampled_from(samples)).encode()
    awkward = [
        "[",
        "]",
        "{",
        "}",
        '"',
        "\n",
        ",",
        "/",
        "-",
        "0",
        "1",
        "9" * 5000,
        "\u00b2",
        "\u0663",
        "\\ud800",
    ]
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        stop = min(len(content), start + draw(st.integers(0, 6)))
        pieces = st.sampled_from([piece.encode() for piece in awkward] + [b"", content[start:stop] * 2])
        content = content[:start] + draw(pieces | st.binary(max_size=3)) + content[stop:]
    return content
