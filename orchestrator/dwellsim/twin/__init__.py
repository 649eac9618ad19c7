"""A stand-in for a real home, from its sensor table and perhaps an unlabelled recording.

`building.py` lists the steps, and `fitting.py` adjusts the numbers.
"""

from dwellsim.twin.api import Twin, fit_twin

__all__ = ["Twin", "fit_twin"]
