"""Which part of a language model's reply is graded. The replies are model-written."""

import pytest
from verifying import LOPSIDED, joined, picture

import nqueens_batch as nq

PUZZLE = nq.Board(8, queens=[(0, 0), (2, 7)], blocked=[(1, 2)])
SWAPPED, OF_ANOTHER_PUZZLE = (0, 4, 7, 5, 2, 6, 3, 1), (0, 6, 4, 7, 1, 3, 5, 2)

# LIST, GRID and so on stand for the board that is graded. TRY is always wrong, and ECHO is the puzzle.
STYLES = [
    "The answer is LIST.",
    "LIST\nI filled rows 1, 2, 3 and 4. The sums are 0, 5, 9, 8, 6, 11, 7, 10.",
    "The columns are 0, 1, 2, 3, 4, 5, 6, 7. TRY fails, so a solution is COMMAS.",
    "GRID\n\nI added queens on (5, 1), (6, 4) and (7, 2). Rows 0, 1 and 2 were given.",
    "LIST\nThe new queens stand on f5, c4, g3 and b2.",
    "\\boxed{TRY}. No, it is \\boxed{LIST}, not TRY",
    "Here is the board:\n\n```\nGRID\n```\n\nNo two queens attack each other.",
    "LIST\n\nExplanation:\nEach queen has its own row, column and diagonals.",
    "Solution:\nLIST\n\nCheck:\n- All columns differ.\n- No diagonal is shared.",
    "**Answer:**\nLIST\n\n**Verification:**\nNo two queens share a diagonal.",
    "## Solution\n\nLIST\n\n## Explanation\n\nI placed the queens row by row.",
    "## Columns\nLIST\n## Drawn out\nGRID",
    "Columns:\nLIST\n\nPicture:\nGRID",
    "### Answer: LIST",
    "\\[\n\\boxed{LIST}\n\\]",
    "$$\n\\boxed{COMMAS}\n$$",
    "So we get \\(\\boxed{\\text{SQUARES}}\\).",
    "\\[ \\boxed{\\left[ COMMAS \\right]} \\]",
    "\\boxed{\\{PAIRS\\}}",
    "\\boxed{\nGRID\n}",
    "Final Answer: The final answer is $\\boxed{LIST}$. I hope it is correct.",
    "The queens stand in columns COMMAS_AND.",
    "Place the queens on SQUARES_AND.",
    "The queens are at PAIRS_AND.",
    "<think>Try TRY. No, a diagonal is shared.</think>\nLIST",
    "<thinking>\nTRY\nThat is wrong.\n</thinking>\n\nGRID",
    "Perhaps TRY? No.\n</think>\n\nLIST",
    "<think>I should use <answer> tags, as in <answer>TRY</answer>.</think>LIST",
    "<answer>LIST</answer><think>Was TRY better?</think>",
    "First try: TRY\nTwo queens share a diagonal.\n\nFinal answer: LIST",
    "I tried TRY, in vain. The final answer is LIST.",
    "TRY fails.\n\n**Final Answer:** LIST",
    "TRY fails.\n\n**Final answer: COMMAS**",
    "TRY fails.\n\n**Final Answer**\n\nGRID",
    "TRY fails.\n\n### Final Answer\n```\nGRID\n```",
    "TRY fails. Now no two share a row, column or diagonal:\n\\[\n\\boxed{LIST}\n\\]",
    "I will put it in \\boxed{}. TRY fails.\n\\boxed{LIST}",
    "The puzzle:\nECHO\n\nThe solution:\nGRID",
    "Given\n```\nECHO\n```\nthe columns are LIST.",
    "ECHO\n\nGRID",
    "TRY fails.\n<answer>LIST",
    "<answer>TRY</answer> Let me redo it. <answer>LIST</answer>",
    "<answer>LIST</answer>\nIt is in <answer> tags, as asked. The sums are 0, 5, 9, 8, 6, 11, 7, 10.",
    "<answer>LIST</answer>\nWait, let me check. Yes, nothing is wrong.",
    "Final answer: TRY\nLet me see if it holds:\n<answer>LIST</answer>",
    "LIST\nThat is my final answer.",
    "LIST\nThis is the final answer\nGood luck to you",
    "Solution:\r\n**COMMAS**\r\nCheck:\r\nAll is well.",
    "### Step 1\nLIST\n### Step 2\nLIST\n$r_i \\neq r_j$",
    "```python\n# for the rows 0, 1, 2, 3, 4, 5, 6, 7\nqueens = LIST\n```",
    "I began in the corner, but that doesn't work.\nLIST",
    '{"reasoning": "My final answer is: this one.", "answer": LIST}',
]
NEVER_RIGHT = [
    "ECHO",
    "The puzzle:\nECHO\n\nI cannot solve it.",
    "GRID\n\nFinal answer:\nECHO",
    "GRID\n\nECHO",
    "Here it is:\nGRID\nQ . . . . . . .",
    "<think>It may be\nLIST",
    "<think><answer>LIST</answer>",
    "<think>LIST</think>TRY",
    "TRY\nLIST",
    "LIST\nFinal answer: TRY",
    "LIST\nFinal answer: 0 4 7 5 2 6 1",
    "LIST\nFinal answer: 0 4 7 5 2 6 1 x",
    "LIST\n$\\boxed{TRY}$",
    "\\boxed{TRY}, not LIST",
    "<answer>LIST</answer> No: \\boxed{TRY}",
    "<answer>TRY or LIST</answer>",
]


def written(style, columns):
    lists = {
        "COMMAS": list(map(str, columns)),
        "SQUARES": [f"{'abcdefgh'[column]}{8 - row}" for row, column in enumerate(columns)],
        "PAIRS": list(map(str, enumerate(columns))),
    }
    for name, items in lists.items():
        style = style.replace(f"{name}_AND", f"{', '.join(items[:-1])}{',' * (name != 'SQUARES')} and {items[-1]}")
        style = style.replace(name, ", ".join(items))
    style = style.replace("LIST", str(list(columns))).replace("GRID", "\n".join(picture(columns, separator=" ")))
    return style.replace("TRY", f"[{joined(SWAPPED, ', ')}]").replace("ECHO", "\n".join(PUZZLE.grid()))


@pytest.mark.parametrize("style", STYLES)
def test_a_reply_is_as_right_as_its_final_board(style):
    assert nq.check_answer(written(style, LOPSIDED), PUZZLE).message == ""
    assert not nq.check_answer(written(style, SWAPPED), PUZZLE).ok
    assert "has moved" in nq.check_answer(written(style, OF_ANOTHER_PUZZLE), PUZZLE).message


@pytest.mark.parametrize("style", NEVER_RIGHT)
def test_a_right_board_does_not_save_a_reply_with_a_wrong_one_or_none_in_its_final_part(style):
    assert not nq.check_answer(written(style, LOPSIDED), PUZZLE).ok


@pytest.mark.parametrize("puzzle", [nq.Board(4), nq.Board(4, blocked=[(0, 0), (1, 1)])])
def test_an_echoed_puzzle_without_queens(puzzle):
    assert nq.check_answer("\n".join([*puzzle.grid(), "", "1 3 0 2"]), puzzle).ok


@pytest.mark.parametrize("reply", ["There is no solution.", "<think>0 2 1?</think>No solution", "\\boxed{impossible}"])
def test_a_denial_is_right_only_without_solutions(reply):
    assert (nq.check_answer(reply, 3).kind, nq.check_answer(reply, 4).kind) == (None, "empty")


@pytest.mark.parametrize("puzzle", [PUZZLE.grid(), "\n".join(PUZZLE.grid())])
def test_a_puzzle_may_be_rows_or_text(puzzle):
    assert nq.check_answer(LOPSIDED, puzzle).ok
    assert nq.check_answer(OF_ANOTHER_PUZZLE, puzzle).kind == "invalid"
