"""Labelled smart-home sensor data from simulated residents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dwellsim._base.display import Drawable
from dwellsim._base.errors import DwellsimError, InputError
from dwellsim._base.version import __version__

if TYPE_CHECKING:
    from dwellsim.behaviour.persona import Persona
    from dwellsim.dataset.reader import Dataset
    from dwellsim.evaluation.apply import apply
    from dwellsim.evaluation.compare import compare
    from dwellsim.evaluation.evaluate import evaluate
    from dwellsim.evaluation.wearable.protocol import ImuEvaluation, evaluate_imu
    from dwellsim.har.placement.search import place
    from dwellsim.har.scoring import score
    from dwellsim.home.generator import generate_home
    from dwellsim.recording import Recording, read_recording, read_timeline, write_timeline
    from dwellsim.recording.windows import Windows
    from dwellsim.simulation.generation import generate, simulate, stream_homes
    from dwellsim.simulation.homefile import load_home
    from dwellsim.simulation.resense import sense
    from dwellsim.simulation.routines import ground, run
    from dwellsim.simulation.scripted import Simulation
    from dwellsim.simulation.serving import serve
    from dwellsim.twin import Twin, fit_twin
    from dwellsim.unity.conformance.kit import check_conformance
    from dwellsim.unity.plugin.doctor import check_plugin
    from dwellsim.unity.plugin.install import install_plugin, uninstall_plugin
    from dwellsim.viewer.api import view
    from dwellsim.wearable.api import Wearable, record_imu, synthesize_imu
    from dwellsim.wearable.output import ImuSignal

__all__ = [
    "Dataset",
    "DwellsimError",
    "ImuEvaluation",
    "ImuSignal",
    "InputError",
    "Persona",
    "Recording",
    "Simulation",
    "Twin",
    "Wearable",
    "Windows",
    "__version__",
    "apply",
    "check_conformance",
    "check_plugin",
    "compare",
    "evaluate",
    "evaluate_imu",
    "fit_twin",
    "generate",
    "generate_home",
    "ground",
    "install_plugin",
    "load_home",
    "place",
    "read_recording",
    "read_timeline",
    "record_imu",
    "run",
    "score",
    "sense",
    "serve",
    "simulate",
    "stream_homes",
    "synthesize_imu",
    "uninstall_plugin",
    "view",
    "write_timeline",
]

# Loaded on first use, so that importing the package stays quick.
_MODULES = {
    "Dataset": "dataset.reader",
    "check_conformance": "unity.conformance.kit",
    "check_plugin": "unity.plugin.doctor",
    "install_plugin": "unity.plugin.install",
    "uninstall_plugin": "unity.plugin.install",
    "ground": "simulation.routines",
    "run": "simulation.routines",
    "serve": "simulation.serving",
    "Persona": "behaviour.persona",
    "Simulation": "simulation.scripted",
    "generate": "simulation.generation",
    "simulate": "simulation.generation",
    "stream_homes": "simulation.generation",
    "generate_home": "home.generator",
    "load_home": "simulation.homefile",
    "place": "har.placement.search",
    "Recording": "recording",
    "Windows": "recording.windows",
    "read_recording": "recording",
    "read_timeline": "recording",
    "write_timeline": "recording",
    "score": "har.scoring",
    "Twin": "twin",
    "fit_twin": "twin",
    "apply": "evaluation.apply",
    "compare": "evaluation.compare",
    "evaluate": "evaluation.evaluate",
    "sense": "simulation.resense",
    "view": "viewer.api",
    **dict.fromkeys(("Wearable", "record_imu", "synthesize_imu"), "wearable.api"),
    "ImuSignal": "wearable.output",
    **dict.fromkeys(("ImuEvaluation", "evaluate_imu"), "evaluation.wearable.protocol"),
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
