"""The errors that dwellsim raises, and the pieces that their messages share."""

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike

KeyPath = tuple[str | int, ...]

_MOST_LISTED = 120  # Above the length of any built-in list, so only a user's own is ever cut.


class DwellsimError(Exception):
    """Something failed that a user can act on. The command line prints it and exits with 1."""

    exit_code = 1


class InputError(DwellsimError):
    """A file or an argument is wrong. The command line exits with 2.

    Attributes:
        cause: What is wrong, without the place.
        file: The file at fault, if there is one.
        line: The line in that file, counted from 1.
        key: The path of the setting at fault, such as ("sensors", 2). Code that knows nothing of
            files gives this, and whoever read the file turns it into a line.
    """

    exit_code = 2

    def __init__(
        self,
        cause: str,
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        key: KeyPath = (),
    ) -> None:
        place = ", ".join(filter(None, [str(file or ""), f"line {line}" if line else ""]))
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.file, self.line, self.key = cause, file, line, key


@contextmanager
def at_key(*key: str | int) -> Iterator[None]:
    """Say that any InputError from this block is about the setting at `key`, or one inside it."""
    try:
        yield
    except InputError as error:
        error.key = (*key, *error.key)
        raise


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, with the nearest name or else those that exist."""
    names = sorted(set(known))
    by_lower = {candidate.lower(): candidate for candidate in names}
    message = f"unknown {what} {name[:60]!r}"
    # A name that starts with another letter must be closer: a mouse is not a slip for "outside".
    typed = name[:60].lower()
    nearest = difflib.get_close_matches(typed, by_lower, n=1, cutoff=0.7)
    alike = [candidate for candidate in by_lower if candidate[:1] == typed[:1]]
    if nearest := nearest or difflib.get_close_matches(typed, alike, n=1):
        return f"{message}; did you mean {by_lower[nearest[0]]!r}?"
    if not names:
        return message
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return f"{message}; known: {', '.join(names[:_MOST_LISTED])}{more}"


@contextmanager
def quiet(module: str) -> Iterator[None]:
    """Without that module's warnings, where an inner step would give them again and again."""
    log = logging.getLogger(module)
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional part, so that a missing package says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise DwellsimError(
            f"this needs the '{extra}' extra ({error.name} is missing). "
            f"In the dwellsim checkout, run: pip install '.[{extra}]'"
        ) from error
