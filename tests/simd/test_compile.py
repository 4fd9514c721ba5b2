"""A stale, damaged, shared or unwritable numba cache gives neither a wrong answer nor a crash."""

import os
import platform
import random
import shutil
import subprocess
import sys

import numba
import pytest
from support import COMMAND, ROOT, cli

from nqueens_batch.simd import backends
from nqueens_batch.simd import compile as compiling

# The smallest kernel that calls code in another file.
SCRIPT = """
import logging
from nqueens_batch import Board
from nqueens_batch.rows.spans import count_span_by_scalar_search
logging.basicConfig(level=logging.INFO)
print(count_span_by_scalar_search(Board(6).masks, range(6**6)))
"""


def run_kernel(folder, script=SCRIPT, **env):
    env = {**os.environ, "NUMBA_CACHE_DIR": str(folder / "cache"), **env}
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return int(done.stdout), "compiling" in done.stderr


@pytest.fixture
def installation(tmp_path):
    """A folder with its own copy of the package, which Python finds first."""
    caches, copy = shutil.ignore_patterns("__pycache__"), shutil.copyfile  # Wine lacks the call behind `copy2`
    shutil.copytree(ROOT / "nqueens_batch", tmp_path / "nqueens_batch", ignore=caches, copy_function=copy)
    return tmp_path


def triple(number):
    return 3 * number


def double(number):
    return 2 * number


@pytest.fixture
def is_loaded(tmp_path, monkeypatch):
    """Build a function's kernel anew, check its answer, and tell whether it came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def build(function):
        compiled = compiling.kernel(function).variant(7)
        assert compiled(7) == function(7)
        return bool(compiled.stats.cache_hits)

    return build


def test_no_damaged_file_is_ever_loaded(tmp_path, is_loaded):
    draw = random.Random(1)
    assert [is_loaded(triple), is_loaded(triple)] == [False, True]
    [file] = tmp_path.rglob("*.nb*")
    sound = file.read_bytes()
    places = [0, 31, 32, len(sound) - 1, *draw.sample(range(len(sound)), 12)]
    flipped = [sound[:at] + bytes([sound[at] ^ 1 << draw.randrange(8)]) + sound[at + 1 :] for at in places]
    for damaged in [*flipped, b"", sound[:40], sound + b"\0", bytes(len(sound))]:
        file.write_bytes(damaged)
        assert [is_loaded(triple), is_loaded(triple)] == [False, True]


def test_another_kernels_sound_file_is_not_loaded(tmp_path, is_loaded):
    assert [is_loaded(double), is_loaded(triple)] == [False, False]
    shutil.copy(*sorted(tmp_path.rglob("*.nbc")))
    assert [is_loaded(double), is_loaded(triple)] == [True, False]


@pytest.mark.parametrize(
    ("setting", "value", "shared"),
    [("OPT", type(numba.config.OPT)(0), False), ("BOUNDSCHECK", 1, False), ("NUMBA_DEFAULT_NUM_THREADS", 99, True)],
)
def test_code_is_kept_apart_by_the_settings_that_shape_it(is_loaded, monkeypatch, setting, value, shared):
    with monkeypatch.context() as changed:
        changed.setattr(numba.config, setting, value)
        assert not is_loaded(triple)
    assert is_loaded(triple) == shared


def test_a_change_in_a_callee_is_noticed(installation):
    assert run_kernel(installation) == (4, True)
    bits = installation / "nqueens_batch/simd/bits.py"
    bits.write_text(bits.read_text().replace("return bits & -bits", "return bits"))
    count, compiled = run_kernel(installation)
    assert compiled
    assert count != 4


@pytest.mark.parametrize(
    ("imported", "file", "old", "new"),
    [
        ("simd.bits", "simd/bits.py", "return bits & -bits", "return bits"),
        ("rows.spans", "rows/prefixes.py", "found += 1", "found += 2"),
    ],
)
def test_code_that_changed_after_its_import_is_never_cached(installation, imported, file, old, new):
    """The process imports a fault, which is mended on disk before the kernel is first called."""
    path = installation / "nqueens_batch" / file
    sound = path.read_text()
    path.write_text(sound.replace(old, new) + "\n")
    mend = f"import nqueens_batch.{imported}, pathlib; pathlib.Path({str(path)!r}).write_text({sound!r})"
    assert run_kernel(installation, mend + SCRIPT)[0] != 4
    assert run_kernel(installation) == (4, True)


def test_the_key_covers_what_a_kernel_imports_and_no_more(installation):
    assert run_kernel(installation) == (4, True)
    for file, is_imported in {"support/waiting.py": True, "cli/count.py": False}.items():
        with (installation / "nqueens_batch" / file).open("a") as source:
            source.write("\n")
        assert run_kernel(installation) == (4, is_imported)


def test_with_nowhere_to_write_it_compiles_each_time(installation):
    blocker = installation / "nqueens_batch/rows/__pycache__"
    blocker.touch()  # a file where a folder is needed stops root as well
    env = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocker / "folder"))
    assert run_kernel(installation, **env) == (4, True)
    assert not list(installation.rglob("*.nbc"))


def test_processes_share_a_cold_cache_across_back_ends(tmp_path):
    names = [backends.usable()[0].name, "portable"]
    envs = [{**os.environ, "NUMBA_CACHE_DIR": str(tmp_path), backends.VARIABLE: name} for name in [*names, names[0]]]
    racers = [subprocess.Popen([*COMMAND, "count", "9"], env=env, stdout=subprocess.PIPE, text=True) for env in envs]
    assert [racer.communicate()[0] for racer in racers] == ["352\n"] * 3
    for env in envs[:2]:
        done = cli("count", 9, env=env)
        assert (done.stdout, done.stderr) == ("352\n", "")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these settings are for x86")
@pytest.mark.parametrize("env", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_ENABLE_AVX": "0"}])
def test_numbas_settings_limit_the_back_end(env):
    assert cli("count", 9, env={**env, backends.VARIABLE: ""}).stdout == "352\n"
    refused = cli("count", 9, env={**env, backends.VARIABLE: "avx2"})
    assert refused.returncode == 2
    assert "cannot run that back end" in refused.stderr


# Compiles, and runs nothing: this processor may lack the instructions.
AVX512_SCRIPT = """
import numba
from nqueens_batch.simd import backends
from nqueens_batch.simd import lanes
from nqueens_batch.simd import pointers

def function(back_end, array):
    words = pointers.pointer(array)
    vector = lanes.load(back_end, words, 0)
    lanes.pack_states(words, 16, 0, (lanes.add_ones(vector, (vector, vector + 1, vector + 2)),), vector != 0)

signature = numba.typeof(backends.chosen()), numba.uint32[::1]
print(numba.njit(signature)(function).inspect_asm(signature))
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these settings are for x86")
@pytest.mark.parametrize(("extra", "counter"), [("", "vpshufb"), (",+avx512bitalg", "vpopcntw")])
def test_avx512_compiles_to_its_instructions(extra, counter):
    features = "+avx,+avx2,+avx512f,+avx512bw" + extra
    env = {**os.environ, "NUMBA_CPU_NAME": "skylake-avx512", "NUMBA_CPU_FEATURES": features, backends.VARIABLE: ""}
    done = subprocess.run([sys.executable, "-c", AVX512_SCRIPT], env=env, capture_output=True, text=True)
    assert all(instruction in done.stdout for instruction in ("vpcompressd", "vpermd", counter)), done.stderr
