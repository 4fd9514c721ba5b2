"""Standard output whose reader may leave early, as `head` does.

Text is then dropped, so that a command goes on to its verdict and its status. Bytes, which may stream without
end and carry no verdict, raise BrokenPipeError from `sys.stdout.buffer`.
"""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Any, cast

import click


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL:  # what Windows calls a closed pipe
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


class _Text(io.TextIOWrapper):
    def write(self, text: str) -> int:
        with suppress(BrokenPipeError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(BrokenPipeError):
            super().flush()


def outlast_the_reader() -> None:
    """What the output's encoding lacks is spelt out, too."""
    text = cast(io.TextIOWrapper, sys.stdout)
    encoding = text.encoding
    if not text.isatty():
        sys.stdout = text = _Text(io.BufferedWriter(_Pipe(text.fileno(), "w", closefd=False)), "utf-8")
        click.echo(nl=False)  # click keeps the stream that it first sees, but would go round one that is ASCII
    text.reconfigure(encoding=encoding, errors="backslashreplace")


def finish_output() -> None:
    """Write what can be written, and keep Python from failing on the rest as it exits."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
            stream.buffer.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
