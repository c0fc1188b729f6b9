"""Errors that are shown to the user as they are, without a traceback."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class WeirError(Exception):
    """Something that the user can mend. The message names the cause."""


class RunsFailed(SystemExit):
    """The workflow has finished, and its table has a failed row."""


@contextmanager
def exiting_on_error(*others: type[Exception]) -> Iterator[None]:
    """Ends the program with the message and status 2."""
    shown: tuple[type[Exception], ...] = (WeirError, OSError, *others)
    try:
        yield
    except shown as problem:
        print(f"error: {describe(problem)}", file=sys.stderr)
        raise SystemExit(2) from None


def describe(problem: Exception) -> str:
    if isinstance(problem, OSError) and problem.strerror:
        return f"{problem.filename}: {problem.strerror}" if problem.filename else problem.strerror
    return str(problem)


def suggest(word: str, choices: Iterable[object]) -> str:
    """The end of an error message: the nearest valid choice, then all of them."""
    names = [str(choice) for choice in choices]
    nearest = get_close_matches(word.lower(), names, n=1, cutoff=0.4)
    listing = f"choices: {', '.join(names) or 'none'}"
    return f"did you mean '{nearest[0]}'? ({listing})" if nearest else listing
