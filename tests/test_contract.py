"""What a release promises. An entry is changed or removed only with a step in CHANGELOG.md."""

import inspect
import json
from operator import attrgetter

import pytest
from support import cli

import nqueens_batch as nq
from nqueens_batch.cli import commands

BOARD_FLAGS = "--board --queens --blocked --diagonals"
LISTING = "n * limit=None workers=None fundamental=False"


def test_public_names():
    errors = "NQueensError InputError InputTypeError InputFileError TooLargeError ResourceError CheckError"
    functions = "count solutions iter_solutions solve_n_queens run_batch load_run read_board"
    functions += " count_by sample puzzles estimate check_answer write_report"
    assert set(nq.__all__) >= set(f"Board Run __version__ {errors} {functions}".split())
    assert all(hasattr(nq, name) for name in nq.__all__)


@pytest.mark.parametrize(
    ("name", "parameters"),
    {
        "Board": "n queens=() blocked=()",
        "count": "n * method='auto' workers=None fundamental=False scheduler=None",
        "solutions": f"{LISTING} scheduler=None",
        "iter_solutions": f"{LISTING} scheduler=None",
        "solve_n_queens": LISTING,
        "run_batch": "sizes out=None * list_up_to=13 count_only=False workers=None repeat=1 method='auto' "
        "fundamental=False base=0 double_check=False fresh=False scheduler=None shard=None "
        "by_column=False lanes=None solvers=None timeout=None answers=None full=False",
        "load_run": "path",
        "read_board": "path diagonals=None",
        "count_by": "board by * method='auto' workers=None scheduler=None",
        "sample": "board count=1 * seed=None distinct=False workers=None",
        "puzzles": "n count=1 * given=None seed=None workers=None",
        "estimate": "sizes * seed=None workers=None",
        "check_answer": "answer board",
        "write_report": "path against=() baseline=None",
        "Board.parse": "text",
        "Board.grid": "self",
        "Board.attacking_pairs": "self",
    }.items(),
)
def test_parameters(name, parameters):
    given = inspect.signature(attrgetter(name)(nq)).parameters.values()
    bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in given])
    now, promised = str(bare)[1:-1].split(", "), parameters.split()
    assert now[: len(promised)] == promised
    assert all(added == "*" or "=" in added for added in now[len(promised) :])


def test_flags():
    promised = {
        "run": "--out --list-up-to --count-only --workers --repeat --method --fundamental --base --double-check "
        "--fresh --scheduler --shard --by-column --lanes --solver --timeout --answer --format -o --output",
        "count": "--method --workers --fundamental --by-column --by-depth --base --double-check --scheduler "
        + BOARD_FLAGS,
        "list": f"--format --limit --fundamental --base --workers --scheduler -o --output {BOARD_FLAGS}",
        "verify": f"--complete --sizes --fundamental --base --json --each --notation {BOARD_FLAGS}",
        "report": "--against --baseline --format --fail-if-slower",
        "sample": f"--count --seed --distinct --format --base --workers -o --output {BOARD_FLAGS}",
        "puzzles": "--count --seed --given --workers -o --output",
        "estimate": "--seed --workers",
        "draw": f"-o --output {BOARD_FLAGS}",
        "merge": "--out",
        "info": "",
    }
    flags = {
        name: {flag for option in command.params for flag in option.opts if flag.startswith("-")}
        for name, command in commands.commands.items()
    }
    lost = {name: {"-q", "--quiet", *text.split()} - flags[name] for name, text in promised.items()}
    assert not any(lost.values()), lost


def test_columns(tmp_path):
    nq.run_batch(4, out=tmp_path, fundamental=True, double_check=True)
    nq.write_report(tmp_path)
    promised = {
        "summary.csv": "n,solutions,mode,method,workers,seconds,cpu_seconds,solutions_per_second,check,solutions_file,"
        "fundamental,double_check,list_seconds",
        "statistics.csv": "n,solver,mode,method,backend,workers,runs,median,minimum,spread,speed_up,efficiency",
        "columns.csv": "n,first_column,solutions,seconds",
        "timings.csv": "n,mode,method,workers,repeat,seconds,cpu_seconds,search_seconds,write_seconds,resumed,"
        "solver,backend,solutions,peak_mb,status,build,measured_at",
        "comparison.csv": "n,workers,contender,baseline,ratio,low,high,verdict",
        "solutions/n04.csv": "row0,row1,row2,row3",
    }
    for name, header in promised.items():  # new columns come last, since `cut` goes by place
        assert f"{(tmp_path / name).read_text().splitlines()[0]},".startswith(f"{header},")


@pytest.mark.parametrize(
    ("arguments", "start"),
    {
        "count 4 --by-column": "first_column,solutions",
        "count 4 --by-depth": "depth,nodes",
        "estimate 4": "n,estimate,standard_error,core_hours",
        "sample 4": "row0,row1,row2,row3",
        "verify --each -": "line,ok,kind,message",
    }.items(),
)
def test_printed_columns(arguments, start):
    assert cli(*arguments.split(), input='{"n": 4, "answer": [1, 3, 0, 2]}').stdout.startswith(start)


def test_attributes_and_keys():
    assert list(nq.Board(4, queens=[(0, 0), (1, 2), (3, 3)]).attacking_pairs()) == [((0, 0), (3, 3))]
    assert list(nq.count_by(4, "depth"))[:2] == ["depth", "nodes"]
    assert list(nq.count_by(4, "first_column"))[:2] == ["first_column", "solutions"]
    assert list(nq.estimate(4, seed=0))[:4] == ["n", "estimate", "standard_error", "core_hours"]
    assert attrgetter("ok", "kind", "message")(nq.check_answer([1, 3, 0, 2], 4)) == (True, None, "")
    assert json.loads(cli("puzzles", 4).stdout).keys() >= {"n", "puzzle", "solution"}
