"""The errors that dwellsim raises, and the pieces that their messages share."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike


class DwellsimError(Exception):
    """Something failed that a user can act on. The command line prints it and exits with 1."""

    exit_code = 1


class InputError(DwellsimError):
    """A file or an argument is wrong. The command line exits with 2."""

    exit_code = 2

    def __init__(
        self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        place = ", ".join(filter(None, [str(file or ""), f"line {line}" if line else ""]))
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.file, self.line = cause, file, line


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `what`, with the nearest name or else all that exist."""
    names = sorted(set(known))
    by_lower = {candidate.lower(): candidate for candidate in names}
    message = f"unknown {what} {name[:60]!r}"
    if nearest := difflib.get_close_matches(name[:60].lower(), by_lower, n=1):
        return f"{message}; did you mean {by_lower[nearest[0]]!r}?"
    if not names:
        return message
    return f"{message}; known: {', '.join(names)}"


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
