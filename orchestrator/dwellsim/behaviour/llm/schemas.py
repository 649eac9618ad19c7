"""Fields of an answer whose choices are known only at run time."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field


def one_of(choices: Iterable[str]) -> Any:
    """Text that a server with structured output keeps to `choices`.

    Any other text is still accepted, since the caller may be able to make sense of it.
    """
    return Annotated[str, Field(json_schema_extra={"enum": list(choices)})]
