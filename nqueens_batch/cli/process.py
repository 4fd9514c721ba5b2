"""A command as a process: signals, standard streams and the exit status."""

import gc
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

import click

from nqueens_batch.cli.output import finish_output, outlast_the_reader
from nqueens_batch.cli.terminal import say, show_remarks
from nqueens_batch.errors import NQueensError, ResourceError
from nqueens_batch.support.machine import remember_environment, require_address_space
from nqueens_batch.support.wording import first_line

PROGRAM = "nqueens-batch"

_NUMPY_MEGABYTES = 128
_M_ARENA_MAX = -8  # an option of glibc's mallopt


class Commands(click.Group):
    """Keeps from click the exceptions that it would answer in its own way."""

    def invoke(self, ctx: click.Context) -> Any:
        require_address_space(_NUMPY_MEGABYTES)
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            raise click.Abort from None  # click would add an empty line
        except BrokenPipeError:
            return 0  # the reader of a stream has all that it wants
        except EOFError as error:
            raise RuntimeError(error) from error  # click would take it for Ctrl-C


class _Interrupt(KeyboardInterrupt):
    """SIGINT or SIGTERM. Both unwind as Ctrl-C does, so that one kind of clean-up serves."""

    number = signal.SIGINT.value


def run_and_exit(commands: Commands) -> NoReturn:
    remember_environment()
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:  # as a script's background jobs ignore Ctrl-C
            signal.signal(number, _interrupt)
    # numpy's BLAS would start a thread for each core, which costs start-up time; nothing here uses it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # importing numba and pandas makes many objects, and next to no garbage
    _spare_address_space()
    if not sys.flags.dev_mode:  # whoever waits for a thread reports its death, in one line
        threading.excepthook = lambda failure: None
        sys.unraisablehook = lambda failure: None
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    show_remarks()
    status = _run_command(commands) if sys.stdout else _fail("standard output is closed", ResourceError.exit_status)
    finish_output()
    if status == 128 + signal.SIGINT and os.name == "posix":
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)  # a shell stops its loop only for a command that died of the signal
    if status > 128:
        os._exit(status)  # a worker may be inside a kernel, which nothing can interrupt
    gc.freeze()  # collecting numba's objects on the way out would take a tenth of a second
    sys.exit(status)


def _spare_address_space() -> None:
    """Under `ulimit -v`, keep glibc from setting 64 MB aside for each thread."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            import ctypes

            with suppress(AttributeError):  # another C library
                ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _run_command(commands: Commands) -> int:
    """Run the command and give its exit status. Only a failed check gives 1."""
    try:
        outlast_the_reader()
        status = commands.main(prog_name=PROGRAM, standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, click.Abort):
        say("interrupted")
        return 128 + _Interrupt.number
    except click.exceptions.NoArgsIsHelpError as error:
        say(error.format_message())
        return 2
    except click.ClickException as error:
        return _fail(error.format_message(), 2)
    except NQueensError as error:
        return _fail(str(error), error.exit_status)
    except MemoryError:
        return _fail("out of memory", ResourceError.exit_status)
    except OSError as error:  # the jobs name their own files' errors, so this is most likely standard output
        place = f"{error.filename}: " if error.filename else ""
        return _fail(place + (error.strerror or str(error)).lower(), ResourceError.exit_status)
    except Exception as error:  # such as a library that cannot be loaded for lack of memory
        if sys.flags.dev_mode:
            traceback.print_exc()
        reason = f"unexpected {type(error).__name__}: {first_line(error)}; PYTHONDEVMODE=1 shows where"
        return _fail(reason, ResourceError.exit_status)
    return int(status or 0)


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    _Interrupt.number = number
    raise _Interrupt


def _fail(message: str, status: int) -> int:
    say(f"{PROGRAM}: {message}")
    return status
