"""Find the answer in a language model's reply. Only position decides, never whether a board passes."""

import re

_PROSE = re.compile(r"[a-z]{2}|[$\\]", re.I)
_THINKING = re.compile(r"<think\w*+>.*?(?:</think\w*+>|\Z)", re.I | re.S)
_FINAL = re.compile(r"final answer(?::| is\b)|^[# ]*+final answer[ \r]*+$|\\boxed\{(?!\})", re.I | re.M)
_LATEX_TEXT = re.compile(r"\\(?:text|math)\w*+\{([^{}]*+)\}")
_LATEX_BOX = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_LATEX_SIGNS = re.compile(r"\\(?:left|right|[\[\](),; ]|(?=[{}]))|\$\$")
_LATEX_FORMULA = re.compile(r"\$(\\[^$\n]++|[\[(\d][^$\n]*+)\$")
_BOLD = re.compile(r"\*\*(\w[^*\n]{3}[^*\n]*+)\*\*")  # too long to be squares of a grid
_TITLE_MARKS = re.compile(r"^##++ (?=answer)", re.I | re.M)  # or the board would be in a comment
_HEADING = re.compile(r"^ *+[a-z]{2}[a-z ]*+:[ \r]*+$", re.I | re.M)
_LAST_AND = re.compile(r"([0-9]\W{1,3}\w{1,4}\)?),? and (?=\(?[a-z]?[0-9])")  # as in `3, 0 and 2`


def answer_in(reply: str) -> str:
    """The part to grade, without its markup."""
    return _without_markup(_final_part(_BOLD.sub(r"\1", reply))) if _PROSE.search(reply) else reply


def _final_part(reply: str) -> str:
    """From the first final answer on, so that a second guess cannot save a wrong one."""
    said = re.split(r"(?i)</think\w*+>", _THINKING.sub("\n", reply))[-1]  # a prompt may have opened the tag
    *closed, after = re.split("(?i)</answer>", said)
    *before, tagged = re.split("(?i)<answer>", closed[-1] if closed else after)
    if closed or before:
        return tagged
    return said[final.start() :] if (final := _FINAL.search(said)) else said


def _without_markup(text: str) -> str:
    text = _LATEX_SIGNS.sub("", _LATEX_TEXT.sub(r"\1", _LATEX_FORMULA.sub(r"\1", text)))
    text = _TITLE_MARKS.sub("", _LATEX_BOX.sub(r"\n\1\n", text))
    return _LAST_AND.sub(r"\1, ", _HEADING.sub(r"# \g<0>", text))
