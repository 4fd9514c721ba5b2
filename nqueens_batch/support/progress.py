"""How jobs speak to their caller: remarks go to `LOG`, and progress to a watcher. Only the command line prints."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOG = logging.getLogger("nqueens_batch")


class Progress:
    """A watcher that shows nothing. The command line has one that draws."""

    @contextmanager
    def track(self, label: str, total: float, done: float = 0.0) -> Iterator[Callable[[float], None]]:
        """Follow one piece of work of cost `total`. Call what this yields with each finished part's cost."""
        yield lambda cost: None


SILENT = Progress()
