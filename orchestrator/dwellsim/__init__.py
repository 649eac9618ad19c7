"""Labelled smart-home sensor data from simulated residents. `__init__.pyi` lists the public API."""

from typing import Any

import lazy_loader

from dwellsim._base.display import Drawable

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _draw(subject: Any) -> str:
    from dwellsim.viewer.figures import picture_of

    return picture_of(subject).svg


Drawable.draw = _draw
