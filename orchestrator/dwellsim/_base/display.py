"""Showing an object in a notebook, which asks the object itself for its picture."""

from collections.abc import Callable
from typing import Any, ClassVar


class Drawable:
    """The viewer draws these. It lies above them, so the top of the package passes it down."""

    draw: ClassVar[Callable[[Any], str]]

    def _repr_svg_(self) -> str:
        return Drawable.draw(self)
