"""The count in an outside program's output. The rule goes by shape, and never knows the right count."""

import re

from nqueens_batch.support.text import tidied

# What is put right before any number is sought.
_TERMINAL_CODE = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+|[ -/]*+[0-~])"
_GROUP_SPACE = r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))"
_JOINT = r"(?<=[a-zA-Z])_|(?<=[a-z])(?=[A-Z][a-z])"  # time_ms, totalSolutions
_BEFORE_A_LABEL = r"(?i)([:=] ?\d[\d,._]*+) (?!queen)(?=[a-z]++(?: [a-z]++)? ?[:=])"  # count=92 threads=4

_GROUP = r"[,_'\u2019]\d{3}(?!\d)"
_WHOLE = rf"(?<!\d)(\d{{1,3}}(?:{_GROUP}){{1,12}}+|\d{{1,40}}(?!\d))"
_DIGITS = rf"\d++(?:{_GROUP}){{,12}}+"
_FRACTION = r"(?:\.\d++|e[-+]?\d++|(?::\d\d){2}|m\d++)"  # 0.01, 1e-05, 0:00:01, 0m0.01
_IS = r"""["']?[ \t]*+(?:[:=]|is\b)?[ \t]*+"""

_TIME_UNITS = r"[mnu\u00b5\u03bc]s|(?:milli|micro|nano|m)?sec(?:ond)?s?|min(?:ute)?s?"
_THINGS = r"threads?|workers?|cores?|process(?:es)?|nodes?|calls|steps|iterations|backtracks"
_MEASURES = rf"(?:run)?time|duration|elapsed|took|memory|{_THINGS}"
_UNITS = rf"s|{_TIME_UNITS}|{_THINGS}|[kmg]i?b|queens?|unique|fundamental"
_OTHER_COUNTS = r"unique|fundamental|expected|published|known|should\ be"
_LABEL = rf"""n | size | {_TIME_UNITS} | (?:{_MEASURES}) (?:(?:\ (?!solution)[a-z]++){{1,2}}(?=["']?\ ?[:=(]))?
    | (?:{_OTHER_COUNTS}) (?:\ (?:solutions?|count|total|answer|result)){{,2}}"""

_SOMETHING_ELSE = re.compile(
    rf"""\b(?:{_LABEL})(?:\ ?\(\w++\))?{_IS}{_DIGITS}{_FRACTION}*+                  # N=8, time taken (ms): 12
    | (?<!\d){_DIGITS}(?:{_FRACTION}++|,\d++)?[ -]?(?:%|(?:{_UNITS})\b)              # 12 ms, 8-queens
    | (?<!\d){_DIGITS}{_FRACTION}++ | (?<![\d,])0,\d++(?!\.) | (?<![\w.])\.\d++      # 0.01, 0,01, .01
    | (?<!\d)\d++\ ?[x\u00d7]\ ?\d++ | (?:(?<=[a-z])\(?|(?<!\d)-){_DIGITS}{_FRACTION}*+  # 8x8, Q(8), avx2, -1""",
    re.IGNORECASE | re.VERBOSE,
)
_CALLED_SOLUTIONS = re.compile(
    rf"""\b(?:solutions(?:\ found|\ for\ ~)?|solution\ count){_IS}{_WHOLE}(?!{_IS}\d)
    | (?<!\d[ ,]){_WHOLE}\ (?:(?:total|distinct|valid|possible|different)\ )?solutions?\b(?!{_IS}\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_CALLED_A_COUNT = re.compile(rf"\b(?:count|total)(?: found)?{_IS}{_WHOLE}(?!{_IS}\d)", re.IGNORECASE)


def read_count(output: str, n: int, answer: re.Pattern[str] | None = None) -> int | None:
    """The last match of `answer`. Without one: the last number called a count, or else that of the last line."""
    text = re.sub(_TERMINAL_CODE, "", output)
    if answer:
        return _last_match(answer, tidied(text))
    text = tidied(re.sub(_GROUP_SPACE, "_", text))
    text = re.sub(rf"(?m)(^|[nN]=){n},(?=\d)", rf"\g<1>{n}: ", text)  # a row of CSV, not a group of digits
    text = re.sub(_BEFORE_A_LABEL, r"\1; ", re.sub(_JOINT, " ", text))
    text = _SOMETHING_ELSE.sub("~", text)
    for called in (_CALLED_SOLUTIONS, _CALLED_A_COUNT):
        if (count := _last_match(called, text)) is not None:
            return count
    lines = (re.findall(_WHOLE, line) for line in reversed(text.splitlines()))
    numbers = next(filter(None, lines), [])
    return _value(numbers[-1]) if numbers and numbers[:-1] in ([], [str(n)]) else None


def _last_match(pattern: re.Pattern[str], text: str) -> int | None:
    matches = list(pattern.finditer(text))
    return _value(next(filter(None, matches[-1].groups()), matches[-1][0])) if matches else None


def _value(text: str) -> int | None:
    digits = re.sub(r"[\s,._'\u2019](?=\d{3}(?!\d))", "", text.strip())
    return int(digits) if re.fullmatch(r"\d{1,40}", digits) else None
