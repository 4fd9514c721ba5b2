"""Find the answer in a language model's reply. Only position decides, never whether a board passes."""

import re

_PROSE = re.compile(r"(?![qxo]++\b)[a-z]{2,}+(?![0-9(])|[$\\]", re.I)
_THINKING = re.compile(r"<think\w*+>.*?(?:</think\w*+>|\Z)", re.I | re.S)
_TAGGED = re.compile(r"<answer>((?:(?!<answer>).)*?)</answer>", re.I | re.S)
_BOXED = re.compile(r"\\boxed\{(?!\})((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}")
_MARKUP = {
    r"\\(?:text|math)\w*+\{([^{}]*+)\}": r"\1",
    r"\\\\|\\(?:begin|end)\{\w++\}(?:\{[clr|]++\})?|\\hline": "\n",
    r"\\(?:left|right|[\[\](),; ]|(?=[{}]))|\$\$": "",
    r"(?<= )&(?= )": "",
    r"\*\*(\w[^*\n]{3}[^*\n]*+)\*\*": r"\1",  # too long to be squares of a grid
}


def answer_in(reply: str) -> tuple[str, bool]:
    """The part to grade, without its markup; and whether only its last board counts, since the rest may be working."""
    if not _PROSE.search(reply):
        return reply, False
    said = re.split(r"(?i)</think\w*+>", _THINKING.sub("\n", reply))[-1]  # a prompt may have opened the tag
    marked = [*_TAGGED.finditer(said), *_BOXED.finditer(said)]
    text = max(marked, key=re.Match.end)[1] if marked else re.split("(?i)<answer>", said)[-1]
    for markup, plain in _MARKUP.items():
        text = re.sub(markup, plain, text)
    return text, not marked
