"""The user's own environment variables, for the programs that we start."""

import os

_AT_START: dict[str, str] = {}


def remember_environment() -> None:
    """A command calls this first, since it and its libraries go on to set variables for their own use."""
    _AT_START.update(os.environ)


def users_environment() -> dict[str, str]:
    """Inside someone's Python program, that is its environment as it stands."""
    return dict(_AT_START or os.environ)
