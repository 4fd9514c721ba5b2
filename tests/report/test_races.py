"""Real programs, raced by the real command."""

import os
import sys

from made_up_runs import read_csv, read_page, table, text_of
from support import cli

from nqueens_batch import run_batch, write_report

PYTHON = f'"{sys.executable}" -I -S'


def test_a_rebuilt_program_is_judged_anew_and_both_sides_pay_for_start_up(tmp_path, no_plots):
    source, folder = tmp_path / "queens.py", tmp_path / "race"
    race = {"solvers": {"mine": f'{PYTHON} "{source}"'}, "workers": 1, "count_only": True}
    source.write_text("print(f'{input()},92,0')")
    run_batch(8, folder, **race)
    write_report(folder)
    assert [(row["contender"], row["baseline"]) for row in read_csv(folder / "comparison.csv")] == [("mine", "rows")]
    assert {row["solver"] for row in read_csv(folder / "timings.csv") if row["mode"] == "process"} == {
        "nqueens-batch",
        "mine",
    }

    source.write_text("print('<b>91 solutions')")
    run_batch(8, folder, **race)
    assert not (folder / "report.html").exists()
    write_report(folder)
    assert table(read_page(folder), "faults")[0]["first count"] == "91"
    assert "<b>91 solutions" in text_of(read_page(folder), "faults")
    assert read_csv(folder / "comparison.csv") == []


def test_a_program_gets_no_variable_that_we_set_for_ourselves(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    source = tmp_path / "queens.py"
    source.write_text("import os; open(__file__ + '.seen', 'w').write(' '.join(os.environ)); print(2)")
    done = cli("run", 4, "--out", tmp_path / "race", "--solver", f'mine={PYTHON} "{source}"', env={"MINE": "1"})
    assert done.returncode == 0, done.stderr
    seen = set((tmp_path / "queens.py.seen").read_text().split())
    assert seen - set(os.environ) - {"LC_CTYPE"} == {"MINE"}  # any Python sets that one in the C locale
