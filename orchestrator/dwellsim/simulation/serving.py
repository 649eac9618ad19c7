"""Standing in for Unity, with the homes of home files as its apartments."""

from os import PathLike
from typing import NoReturn

from dwellsim.home.model import Home
from dwellsim.simulation.homefile import load_home
from dwellsim.unity.protocol.address import DEFAULT_ADDRESS, token_for
from dwellsim.unity.serve.dial import serve_forever
from dwellsim.unity.serve.game import EmbeddedGame
from dwellsim.unity.serve.scenes import graph_of, sample_scene


def serve(*homes: Home | str | PathLike[str], address: str = DEFAULT_ADDRESS) -> NoReturn:
    """Answer runs that use the `unity` engine from the embedded engine, until interrupted.

    Args:
        *homes: One-storey homes to offer as "virtualhome:0", "virtualhome:1" and so on. By default
            there are 50 generated flats.
        address: Where the runs wait. Any address but loopback needs `DWELLSIM_TOKEN`.

    Example:
        >>> dwellsim.serve("configs/homes/flat.yaml")  # doctest: +SKIP
    """
    token, graphs = token_for(address), [graph_of(load_home(home)) for home in homes]
    serve_forever(EmbeddedGame(graphs.__getitem__ if graphs else sample_scene), address, token)
