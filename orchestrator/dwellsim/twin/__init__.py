"""A stand-in for a real home, from its sensor table and perhaps an unlabelled recording."""

from dwellsim.twin.api import Twin, fit_twin
from dwellsim.twin.assembly import build_twin

__all__ = ["Twin", "build_twin", "fit_twin"]
