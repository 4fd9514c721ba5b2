import random
import zlib
from itertools import pairwise

import pytest
from folder_support import CtrlC, DearPlan, plant_fault
from hypothesis import given
from hypothesis import strategies as st

from nqueens_batch import Board, InputError
from nqueens_batch.parallel import open_executor
from nqueens_batch.plan import Shard, Subtotal
from nqueens_batch.plans import choose_plan, plan_named
from nqueens_batch.run.journal import Journal, plan_to_follow
from nqueens_batch.solve.counting import count
from nqueens_batch.solve.subtotals import CELLS, Subtotals
from nqueens_batch.support.progress import SILENT


def rows(n):
    return choose_plan(Board(n), "rows")


def finish(journal):
    with open_executor(1) as executor:
        count(journal, executor, SILENT)
    return journal.total


@pytest.fixture
def finished(tmp_path):
    journal = Journal(rows(7), tmp_path / "journal.log")
    assert finish(journal) == 40
    journal.save()
    return journal.path


def test_a_saved_journal_reads_back_whole(finished):
    journal = Journal(rows(7), finished)
    assert (journal.missing(), journal.damaged) == ([], 0)
    assert journal.total == 40
    assert journal.seconds > 0


def test_truncation_at_any_byte_is_reported_and_gives_the_right_total(finished):
    content = finished.read_bytes()
    for length in range(len(content)):
        finished.write_bytes(content[:length])
        journal = Journal(rows(7), finished)
        between_lines = length == 0 or b"\n" in content[length - 1 : length + 1]
        assert journal.damaged == (0 if between_lines else 1)
        assert finish(journal) == 40


@pytest.mark.parametrize("bits", [0x01, 0x20, 0x3A, 0xFF])
def test_flipping_any_byte_is_reported_and_gives_the_right_total(finished, bits):
    content = finished.read_bytes()
    for place in range(len(content)):
        finished.write_bytes(content[:place] + bytes([content[place] ^ bits]) + content[place + 1 :])
        journal = Journal(rows(7), finished)
        assert journal.damaged
        assert finish(journal) == 40


def test_a_repeated_record_counts_once_and_conflicting_ones_not_at_all(finished):
    content = finished.read_bytes()
    first_record = content.splitlines(keepends=True)[1]
    finished.write_bytes(content + first_record)
    assert Journal(rows(7), finished).missing() == []

    plant_fault(finished, 1)
    journal = Journal(rows(7), finished)
    assert (journal.damaged, journal.missing()) == (2, [journal.plan.sections[0]])
    assert finish(journal) == 40


def test_a_journal_of_another_count_is_refused_or_without_its_header_ignored(finished):
    with pytest.raises(InputError, match=r"belongs to another count \(n=7 .* not n=8"):
        Journal(rows(8), finished)
    with pytest.raises(InputError, match=r"share=1/1, not .* share=1/2"):
        Journal(rows(7), finished, Shard(1, 2))
    finished.write_bytes(finished.read_bytes().partition(b"\n")[2])
    assert list(Journal(rows(8), finished)) == []


def test_a_newer_format_is_refused(finished):
    header = b"nqueens-batch-journal 2 whatever"
    finished.write_bytes(b"%s %08x\n" % (header, zlib.crc32(header)))
    with pytest.raises(InputError, match="upgrade"):
        Journal(rows(7), finished)


@given(st.sets(st.integers(1, 3 * 6**5 - 1), max_size=30), st.randoms(use_true_random=False))
def test_what_is_held_and_what_is_missing_tile_the_plan(cuts, draw):
    plan = rows(6)
    spans = [range(*ends) for ends in pairwise(sorted({*cuts, *range(0, plan.size + 1, 6**5)}))]
    held = draw.sample(spans, draw.randint(0, len(spans)))
    journal = Subtotals(plan)
    journal.record(Subtotal(span, len(span), 0.0, 0.0) for span in held)
    tiles = sorted([*journal.missing(), *(part.span for part in journal)], key=lambda s: s.start)
    assert [0, *(tile.stop for tile in tiles)] == [*(tile.start for tile in tiles), plan.size]
    assert all(part.value == len(part.span) for part in journal)
    assert sum(part.value for part in journal) == sum(map(len, held))


@pytest.mark.parametrize("shares", [1, 3])
def test_a_count_taken_in_passes_goes_on_from_its_gaps(tmp_path, shares):
    plan = DearPlan(Board(9))
    whole = Subtotals(plan)
    for number in range(1, shares + 1):
        path, share = tmp_path / f"{number}.log", Shard(number, shares)
        for _ in range(2):
            with open_executor(2) as executor, pytest.raises(KeyboardInterrupt):
                count(Journal(plan, path, share), executor, CtrlC(piece=0, units=20))
        journal = Journal(plan, path, share)
        assert next(iter(journal)).span.stop < plan.size // 4 < plan.size // 2 < list(journal)[-1].span.start
        finish(journal)
        whole.adopt([journal])
    assert (whole.missing(), whole.total) == ([], 352)


def test_many_huge_subtotals_make_a_small_file_and_an_exact_total(tmp_path):
    plan, units, value = rows(28), 14 * 3000, 2**64 + 1
    spans = [range(plan.size * i // units, plan.size * (i + 1) // units) for i in range(units)]
    random.Random(1).shuffle(spans)
    journal = Journal(plan, tmp_path / "journal.log")
    journal.record(Subtotal(span, value, 1.0, 1.0) for span in spans)
    journal.save()

    again = Journal(plan, journal.path)
    assert CELLS <= len(list(again)) <= CELLS + len(plan.sections)
    assert len(journal.path.read_bytes().splitlines()) == 1 + len(list(again))
    assert again.total == 2 * units * value


def test_an_earlier_plan_is_followed_by_its_shard_and_the_siblings_even_without_its_header(tmp_path):
    paths = {number: tmp_path / f"shard-{number}-of-9/journal/n25-colours-1.log" for number in (1, 2)}
    usual = choose_plan(Board(25))
    assert plan_to_follow(usual, paths[2], Shard(2, 9)).name == "colours/2"
    first = Journal(plan_named("colours/1", 25), paths[1], Shard(1, 9))
    first.record([Subtotal(range(5), 7, 1.0, 1.0)])
    first.save()
    first.path.write_bytes(b"#" + first.path.read_bytes())
    assert [plan_to_follow(usual, path, Shard(at, 9)).name for at, path in paths.items()] == ["colours/1"] * 2
