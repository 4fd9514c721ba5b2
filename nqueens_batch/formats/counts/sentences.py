"""Sizes and counts in a line of words: `n=8: 92 solutions in 0.09 s`, `Q(8) = 92`, `Total: 92`."""

import re
from contextlib import suppress
from typing import NamedTuple

from nqueens_batch.errors import InputError
from nqueens_batch.formats.counts.names import MEASURE, SOLUTIONS, TIME_UNIT, Count, Name, in_plain_words, name_of
from nqueens_batch.formats.spreadsheet import parse_count

# A number in digit groups, a date or a time of day. None is part of a longer chain, as a board may be.
GROUPED = r"(?<![0-9],)[1-9][0-9]{0,2}(?:[,_'\u2019][0-9]{3})++(?![0-9]|,[0-9])"
DATE = (
    r"(?<![0-9][-/.:])(?:(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4})"
    r"(?:[ tT][0-9]{1,2}(?::[0-9]{2}){1,2})?|[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}|(?=\.[0-9]))|[0-9]++m[0-9]++(?=\.))"
    r"(?:[.,][0-9]++)?(?![0-9]|[-/.:][0-9])"
)
_WHOLE = rf"(?>{GROUPED}|[1-9][0-9]{{0,2}}(?:[ .][0-9]{{3}})++(?![0-9]|[ ]?{TIME_UNIT})|[0-9]++)"
_LONGEST_LABEL = 200  # characters
_N = r"[0-9]{1,7}+"
_SIZE_WORD = r"\b(?:n|(?<!cache\ )(?<!chunk\ )(?<!sample\ )(?<!population\ )size)"
_SIZE_WORD += r"(?:\ is|\ equals|\ of(?:\ the)?(?:\ \w*board)?)?\s*+[:=]?\s*+"
_ENDS_A_SIZE = r"(?=\ ?(?:$|[:=](?!\S))|,?\s++(?:(?!queen)[a-z]++\ ?[:=]|(?:is|we|there)\b))"
_TOKEN = re.compile(
    rf"""{_SIZE_WORD}(?:{_N}\ ?(?:-|\.\.+|to|\u2013)\ ?{_N}                     # n = 8 to 12 names no one size
        | (?P<n>{_N})(?:\ ?[x\u00d7]\ ?(?P=n))?(?:[- ]queens?)?)(?!\.[0-9])     # n = 8
    | \b(?:[qaf]|[a-z]{{0,20}}queens?|solve|count|solutions)\((?P<call>{_N})\)  # Q(8)
    | (?:\bfor|board\ of|queens\s*+[:=?]?)\s*+(?P<loose>[0-9]{{1,2}}){_ENDS_A_SIZE}  # for 8:, queens=8
    | (?<![\w.])(?:
        {DATE} | (?:(?<=\()|(?<=,\ ))(?:19[5-9]|20[0-4])[0-9](?=\)|\W*+$)       # a date, or a year as in (2025)
        | {_WHOLE}(?:(?:\s*+[-,;|/]\s*+|\s++){_WHOLE}){{2,}}+(?![.:][0-9])      # a board's numbers
        | (?<=[\[(]){_N},\ ?{_N}(?=[\])])                                       # a queen's
        | (?P<square>{_N})(?:\ ?(?:[x\u00d7]|by)\ ?(?P=square)\b|(?:-queens?|\ queens)\b)           # 8x8, 8 queens
        | (?:^|(?<=board\ ))(?P<first>[0-9]{{1,2}})(?=(?::|\ has|\ ->|,)\s++{_WHOLE}\ [a-z])        # 8: 92 ways
        | (?P<number>(?:-?{_WHOLE}(?:[.,][0-9]++)?|\.[0-9]++)(?:e[-+]?[0-9]++|[a-z][0-9]++)?+)(?!q))
    | (?P<none>\bno\ (?:valid\ )?solutions?\b|\bsolution\ does\ not\ exist
        | \b(?:solutions?|board)\ ?:\ ?(?:null|none|\[\]))""",
    re.VERBOSE,
)
_FIRST_COLUMN = re.compile(rf"\bfirst column\W{{1,3}}({_N})")
_CLAUSE_END = re.compile(r"[,;](?!$)|[{}\[\]]|[.!?]\s")
_ADJECTIVES = r"(?:(?!more|other|further|of|in|for|and|to|with)[a-z]++ ){0,2}?"
_NOUN = re.compile(
    rf" ?%|[ -]?(?:{MEASURE})\b| {_ADJECTIVES}(?:{SOLUTIONS}|solution(?!:))\b"
    rf"(?: up to symmetry|(?:/| per ){TIME_UNIT}| omitted| skipped)?"
    r"|(?: of them)?(?: are)? (?:unique|distinct|fundamental|(?:symmetry )?classes|up to symmetry|(?:in )?total)\b"
)
_ENDS_A_LABEL = re.compile(r"(?:[:=]|->|\b(?:is|are|was|be))\s*+$")
_LABELS_THE_NEXT = re.compile(rf" (?!{TIME_UNIT} )[a-z]++(?: [a-z]++(?= ?[:=]))?\s*+[:=]?\s*+[0-9]")  # ` threads=4`
RESULT = r"result|answer|output"
ALONE = re.compile(
    rf"(\W*+(?:the )?(?:final )?(?:{RESULT})(?: is| ?[:=]))?[^\w#]*?(-?[0-9][0-9,_']*+)[^\w:]*+", re.IGNORECASE
)
_LINK = re.compile(  # what may stand between a size and its count, apart from measures
    rf"(?:[^\w\[{{]|\b(?:{RESULT}|the|board|problem|is|has|have|there|are|gives|gave|yields|we|get|got|found)\b)*+"
)


class Sentence(NamedTuple):
    sizes: list[int]
    counts: list[Count]
    unnamed: list[str]
    """The other whole numbers, but for those that are measures or stand in a row of three or more."""
    named: list[str]


def whole(text: str) -> int | None:
    with suppress(InputError):
        return parse_count(text.strip())
    return None


def read_sentence(line: str) -> Sentence:
    """A number is named by the noun after it, else by the label before it, else by following a size."""
    text, said = in_plain_words(line).strip(), Sentence([], [], [], [])
    label, end, follows_size = "", 0, False
    sizes_before: list[int] = []  # for each count, how many sizes the line has named by then
    for token in _TOKEN.finditer(text):
        gap, end, number = text[end : token.start()], token.end(), token["number"]
        label = _CLAUSE_END.split((label + gap)[-_LONGEST_LABEL:])[-1]
        if size := token["n"] or token["call"] or token["loose"] or token["square"] or token["first"]:
            said.sizes.append(int(size))
            follows_size = True
            continue
        if token["none"]:
            said.counts.append(Count(token[0], 0))
        elif number:
            link = gap if follows_size and _LINK.fullmatch(gap) else None
            name, noun = _name(label, text[end : end + _LONGEST_LABEL], link)
            end += len(noun)
            _record(number, name, "solution" in label + noun, said)
            if name.kind == "measure":  # it may be an aside, as in `solutions with 4 threads: 92`
                is_used_up = not noun or _ENDS_A_LABEL.search(label) or name_of(label).kind == "measure"
                label = "" if is_used_up else label
                continue
        sizes_before += [len(said.sizes)] * (len(said.counts) - len(sizes_before))
        label, follows_size = "", False
    if said.sizes and said.counts:  # a line names each size before its counts, or each after
        places = [min(seen - bool(sizes_before[0]), len(said.sizes) - 1) for seen in sizes_before]
        said.counts[:] = [count._replace(n=said.sizes[at]) for count, at in zip(said.counts, places, strict=True)]
    if column := _FIRST_COLUMN.search(text):
        said.counts[:] = [count._replace(first_column=int(column[1])) for count in said.counts]
    return said


def guessed_count(line: str, said: Sentence) -> Count | None:
    """The one labelled number beside one size, as in `n=8 cnt=92`."""
    if len(said.sizes) != 1 or len(said.unnamed) != 1:
        return None
    number = said.unnamed[0]
    is_labelled = re.search(rf"[:=>]\W*+{re.escape(number)}\b", line)
    return Count(number, whole(number), said.sizes[0], is_sure=False) if is_labelled else None


def _record(number: str, name: Name, is_called_solutions: bool, said: Sentence) -> None:
    """A number that is not whole is a time, unless it is called the solutions."""
    value = whole(number)
    if name.kind:
        said.named.append(number)
    elif value is not None:
        said.unnamed.append(number)
    if name.kind and name.kind != "measure" and (value is not None or is_called_solutions):
        said.counts.append(Count(number, value, None, name.kind, name.is_sure))


def _name(label: str, after: str, link: str | None) -> tuple[Name, str]:
    """What a number is, and the noun after it that tells so, if one does. `link` joins it to a size before it."""
    follows_size = link is not None
    words = re.findall(r"[^\W\d]+", label)
    is_labelled = bool(_ENDS_A_LABEL.search(label) or (words and name_of(words[-1]).kind))
    noun = _NOUN.match(after)
    is_timed = name_of(label).kind == "measure" and re.match(rf" ?{TIME_UNIT}", after)
    if noun and (is_timed or not (is_labelled and _LABELS_THE_NEXT.match(after))):
        name = name_of(noun[0] + "s" * noun[0].endswith("solution"))
        is_expected = name.kind == "all" and name_of(label).kind == "expected"
        return Name("expected" if is_expected else name.kind or "measure", name.is_sure), noun[0]
    if is_labelled and name_of(label).kind:
        name = name_of(label)
        return name._replace(is_sure=name.is_sure or follows_size), ""
    if (follows_size or words[-1:] == ["found"]) and not after.startswith(":"):  # that would make it a label
        has_other_noun = re.match(r" (?!in\b|[a-z]++ ?[:=])[a-z]", after)
        if not has_other_noun or (link and link.strip(" ,;(")):  # `9 queens have 352 layouts`, not `n=9, 16 tasks`
            return Name("all", follows_size and not has_other_noun), ""
    return Name(None), ""
