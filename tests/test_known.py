"""The one judge of a count, and that every command follows it."""

import pytest
from made_up_runs import make_run, timed
from support import cli, public_table

from nqueens_batch import Board, known


@pytest.mark.parametrize(
    ("board", "counts", "classes", "check", "words"),
    [
        (8, [92, 92], 12, "ok", None),
        (8, [92, 96], None, "mismatch", "the published count is 92"),
        (8, [92], 13, "mismatch", "the published number is 12"),
        (30, [4 * 10**17], 5, "unknown", None),
        (29, [4 * 10**17 + 2], None, "mismatch", "a multiple of 4"),
        (28, [2564269152506723832], 5, "ok", None),
        (28, [2564269152506723836], None, "mismatch", "the published count is"),
        (28, [], 5, "unknown", None),
        (29, [28898919943828158328], None, "ok", None),
        (29, [28898919943828158336], None, "unknown", None),
        (29, [28898919943828158332], None, "mismatch", "that a half turn leaves alone, modulo 8"),
        (32, [4 * 10**21 + 4], None, "mismatch", "modulo 8"),
        (Board(30, blocked=[(0, 0)]), [4], None, "unknown", None),
        (30, [16, 8], None, "mismatch", "and another 8"),
        (Board(8, blocked=[(0, 0)]), [89], None, "unknown", None),
        (Board(8, blocked=[(0, 0), (0, 7)]), [85], None, "mismatch", "a multiple of 2"),
    ],
)
def test_judgements(board, counts, classes, check, words):
    judgement = known.judge(board, counts, classes)
    assert judgement.check == check
    assert judgement.fault is None if words is None else words in judgement.fault


@pytest.mark.parametrize("command", ["report", "verify"])
def test_an_impossible_count_fails_where_none_is_published(tmp_path, command):
    folder = make_run(tmp_path, timed(30, [1]), counts={30: 4 * 10**17 + 2})
    summary = folder / "summary.csv"
    summary.write_text(summary.read_text().replace("mismatch", "unknown"))
    assert cli(command, summary if command == "verify" else folder).returncode == 1


@pytest.mark.parametrize(("off", "disagrees"), [(0, False), (8, True)])
def test_differing_from_the_unconfirmed_count_is_a_disagreement_and_no_fault(tmp_path, off, disagrees):
    folder = make_run(tmp_path, timed(29, [1]), counts={29: known.UNCONFIRMED[29] + off})
    for command in ("report", "verify"):
        result = cli(command, folder)
        assert result.returncode == (disagrees and command == "verify")  # which leaves it undecided
        assert ("computed only once; either may be wrong" in result.stdout + result.stderr) == disagrees


def test_the_largest_counts_are_the_published_ones():
    published = {int(row["n"]): int(row["count"]) for row in public_table("large_counts.csv")}
    assert published == {28: known.SOLUTIONS[28], **known.UNCONFIRMED}


def test_every_published_count_equals_its_half_turn_solutions_modulo_8():
    half_turn = {int(row["n"]): int(row["count"]) for row in public_table("oeis/A032522_rot180.csv")}
    assert known.HALF_TURN.items() <= half_turn.items()
    assert [n for n, count in known.SOLUTIONS.items() if (count - half_turn[n]) % 8] == []
