"""Making the recogniser's weights from simulated homes. Only this part needs torch."""

import math
from contextlib import ExitStack
from pathlib import Path

from dwellsim._base.errors import InputError, needs_extra
from dwellsim._base.files import PathLike, writing
from dwellsim.har.recognizer.weights import NETWORKS, Weights, write_weights
from dwellsim.simulation.farm.pools import own_process

_LIVE_STEPS = 0.45  # As a share of an offline network's.


def pretrain(
    out: PathLike, homes: int = 21_000, steps: int = 20_000, seed: int = 0, force: bool = False
) -> None:
    """Train the recogniser afresh on simulated homes. The defaults made the weights that ship.

    Args:
        out: The .npz file to write, for `recognize(model=...)` or `Recognizer.load`.
        homes: How many households to simulate. The three networks share them out.
        steps: How many batches each offline network learns from.
        seed: For the households and the training.
        force: Replace a file that dwellsim did not write.

    Example:
        >>> dwellsim.pretrain("own.npz", homes=100, steps=500)  # doctest: +SKIP
    """
    networks = [name for names in NETWORKS.values() for name in names]
    if homes < 2 * len(networks) or steps < 1:
        raise InputError(f"pretraining needs at least {2 * len(networks)} homes and one step")
    with needs_extra("har"):
        from dwellsim.har.recognizer.pretraining.training import train
    with writing(out, force=force), ExitStack() as stack:
        jobs = []
        for number, name in enumerate(networks):
            process = own_process()
            stack.callback(process.shutdown, kill_workers=True)
            own_steps = math.ceil(steps * _LIVE_STEPS) if name in NETWORKS["live"] else steps
            households = range(number, homes, len(networks))
            jobs.append(process.submit(train, name, households, own_steps, seed))
        trained = [job.result() for job in jobs]
        arrays = {name: array for own in trained for name, array in own.arrays.items()}
        facts = {**trained[0].facts, "pretraining": {"homes": homes, "steps": steps, "seed": seed}}
        write_weights(Weights(arrays, facts), Path(out))
