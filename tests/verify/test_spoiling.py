"""In a file that passes, a change to any one digit or square of a board or a count makes it fail."""

import re
from random import Random

import pytest
from verifying import check, joined, picture

import nqueens_batch as nq
from nqueens_batch import known

# What may be spoiled stands between « and ».
TITLES = ["", "Results of 2025-03-09 10:15:00\n", "$ ./queens\n", "--- Week 3 ---\n\n"]
LABELS = [
    "",
    "Solution {k}: ",
    "c = ",
    "v = ",
    "{k}) ",
    "#{k} ",
    "best (0.{k}5 s): ",
    "# ",
    "Board 1{k}03\n",
    "n = {n}: ",
]
BOARDS = [
    lambda board: f"«{joined(board)}»",
    lambda board: f"[«{joined(board, ', ', 1)}»]",
    lambda board: f"«{joined(board, ';')}»",
    lambda board: "«" + " ".join(f"({row},{column})" for row, column in enumerate(board)) + "»",
    lambda board: "«" + " ".join(f"queen({row + 1},{column + 1})" for row, column in enumerate(board)) + "»",
    lambda board: f"«{dict(enumerate(board))}»",
    lambda board: "«" + "/".join(f"{column or ''}Q{len(board) - 1 - column or ''}" for column in board) + "»",
    lambda board: "\n«" + "\n".join(picture(board)) + "»",
    lambda board: "\n«" + "\n".join(picture(board, "1", "0", " ")) + "»",
    lambda board: "\n«" + "\n".join(f"|{row}|" for row in picture(board, "Q", "_", "|")) + "»",
]
FOOTERS = ["", "Total solutions: «{k}»", "«{k}» solutions found in 12 ms", "count=«{k}» threads=4", "Total: «{all}»"]
SENTENCES = [
    "n={n}: «{all}» solutions in 0.05 s",
    "Q({n}) = «{all}»",
    "{n}-queens: «{all:,}» solutions («{classes:,}» unique)",
    "Found «{all}» solutions for N = {n} on 4 threads",
    "On the {n} x {n} board:\n  solutions = «{all}»\n  fundamental = «{classes}»\n  nodes = 17",
    '{{"n": {n}, "totalSolutions": «{all}», "time_ms": 3}}',
    "2025-03-09 size {n} took 12 ms, count «{all}»",
    "# Number of solutions with {n} queens is «{all:,}».",
    "N = {n}\n«{all}»",
    "{n}: «{all}»",
    "{n},«{all}»,0",
]
TABLES = {
    "n,seconds,solutions,distinct": "{n},0.5,«{all}»,«{classes}»",
    "COUNT;N;expected": "«{all}»;{n};«{all}»",
    "| Board | Solutions | Unique |\n|--|--|--|": "| {n}x{n} | **«{all:,}»** | «{classes:,}» |",
    " N   Total   Time (s)": "{n}   «{all}»   1.25",
}


def counts(n):
    return {"n": n, "all": known.SOLUTIONS[n], "classes": known.FUNDAMENTAL[n]}


def boards_in_words(random):
    n = random.choice([5, *range(7, 28)])
    boards, label, write = nq.sample(n, 3, seed=random.randrange(99)).tolist(), *map(random.choice, (LABELS, BOARDS))
    shown = [label.format(k=k, n=n) + write(board) for k, board in enumerate(dict.fromkeys(map(tuple, boards)), 1)]
    return "\n".join([*shown, random.choice(FOOTERS).format(k=len(shown), **counts(n))]), {len(shown), counts(n)["all"]}


def counts_in_words(random):
    header, row = random.choice([*TABLES.items(), *(("", sentence) for sentence in SENTENCES)])
    return "\n".join([header, *(row.format(**counts(n)) for n in sorted(random.sample(range(7, 28), 3)))]), set()


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("write", [boards_in_words, counts_in_words])
def test_no_change_to_a_board_or_a_count_passes(tmp_path, write, seed):
    random = Random(seed)
    for _ in range(3):
        text, right_counts = write(random)
        text = random.choice(TITLES) + text
        assert check(tmp_path, re.sub("[«»]", "", text)).findings == [], text
        for part in re.finditer("«([^»]*)»", text):
            places = [mark.start() for mark in re.finditer("[0-9Q._]", part[1])]
            for place in random.sample(places, min(3, len(places))):
                old = part[1][place]
                new = random.choice("0123456789".replace(old, "")) if old.isdigit() else "._Q"[2 * (old != "Q")]
                changed = part[1][:place] + new + part[1][place + 1 :]
                spoiled = re.sub("[«»]", "", text[: part.start()] + changed + text[part.end() :])
                assert not check(tmp_path, spoiled).ok or int(changed) in right_counts, spoiled
