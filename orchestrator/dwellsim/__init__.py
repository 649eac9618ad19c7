"""Labelled smart-home sensor data from simulated residents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dwellsim._base.display import Drawable
from dwellsim._base.errors import DwellsimError, InputError
from dwellsim._base.version import __version__

if TYPE_CHECKING:
    from dwellsim.behaviour.persona import Persona
    from dwellsim.dataset.reader import Dataset
    from dwellsim.har.placement.search import place
    from dwellsim.har.scoring import score
    from dwellsim.home.generator import generate_home
    from dwellsim.simulation.api import Simulation, generate, load_home
    from dwellsim.simulation.resense import sense

__all__ = [
    "Dataset",
    "DwellsimError",
    "InputError",
    "Persona",
    "Simulation",
    "__version__",
    "generate",
    "generate_home",
    "load_home",
    "place",
    "score",
    "sense",
]

# Loaded on first use, so that importing the package stays quick.
_MODULES = {
    "Dataset": "dataset.reader",
    "Persona": "behaviour.persona",
    "Simulation": "simulation.api",
    "generate": "simulation.api",
    "generate_home": "home.generator",
    "load_home": "simulation.api",
    "place": "har.placement.search",
    "score": "har.scoring",
    "sense": "simulation.resense",
}


def _draw(subject: Any) -> str:
    from dwellsim.viewer.notebook import picture_of

    return picture_of(subject).svg


Drawable.draw = _draw


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'dwellsim' has no attribute {name!r}")
    return getattr(import_module(f"dwellsim.{_MODULES[name]}"), name)
