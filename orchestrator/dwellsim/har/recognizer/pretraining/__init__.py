"""Making the recogniser's weights from simulated homes. Only this part needs torch."""

from pathlib import Path

from dwellsim._base.errors import InputError, needs_extra
from dwellsim._base.files import PathLike, writing
from dwellsim.har.recognizer.pretraining.households import simulate_household
from dwellsim.har.recognizer.weights import write_weights


def pretrain(
    out: PathLike, homes: int = 20_000, steps: int = 16_000, seed: int = 0, force: bool = False
) -> None:
    """Train the recogniser afresh on simulated homes. The defaults made the weights that ship.

    Args:
        out: The .npz file to write, for `recognize(model=...)` or `Recognizer.load`.
        homes: How many households to simulate.
        steps: How many batches to learn from.
        seed: For the households and the training.
        force: Replace a file that dwellsim did not write.

    Example:
        >>> dwellsim.pretrain("own.npz", homes=100, steps=500)  # doctest: +SKIP
    """
    if homes < 2 or steps < 1:
        raise InputError("pretraining needs at least two homes and one step")
    with needs_extra("har"):
        from dwellsim.har.recognizer.pretraining.training import train
    with writing(out, force=force):
        households = (simulate_household(seed, number) for number in range(homes))
        write_weights(train(households, homes, steps, seed), Path(out))
