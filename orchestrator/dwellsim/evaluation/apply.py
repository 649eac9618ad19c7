"""Labelling a recording's events with a model that `evaluate` saved."""

from dataclasses import dataclass
from pathlib import Path

from dwellsim._base.errors import needs_extra
from dwellsim._base.files import PathLike, replacing, writing
from dwellsim.recording import Recording, mend
from dwellsim.recording.formats import writers
from dwellsim.recording.lines import csv_pieces


@dataclass(frozen=True)
class Prediction:
    """What `apply` made of a recording.

    Attributes:
        recording: The on/off events, with the predicted labels.
        scores: The `accuracy`, `macro_f1` and `weighted_f1` in per cent, by event, against the
            recording's own labels. None if it has none that are new to the model.
        trained_on: How many of the events the model was trained on. They are not scored.
    """

    recording: Recording
    scores: dict[str, float] | None
    trained_on: int


def apply(
    model: PathLike,
    real: PathLike | Recording,
    out: PathLike | None = None,
    *,
    sensors: PathLike | None = None,
    timezone: str | None = None,
    force: bool = False,
) -> Prediction:
    """Label each event of a recording with a saved model. This needs the `har` extra.

    Args:
        model: A file from `evaluate(..., save=...)`.
        real: A recording of the same home, or its path.
        out: A CSV file for the labelled events.
        sensors: A table of `sensor,type,room`, where the recording does not name places.
        timezone: The home's time zone, where the recording's times carry a zone.
        force: Whether `out` may replace a file that dwellsim did not write.

    Returns:
        The labelled events and, where the recording has labels of its own, the scores.

    Example:
        >>> dwellsim.evaluate("recording.csv", models="trees", save="model.npz")  # doctest: +SKIP
        >>> dwellsim.apply("model.npz", "next-week.csv").recording.events  # doctest: +SKIP
    """
    with needs_extra("har"):
        from dwellsim.evaluation.saved import load_model

    with writing(out, reads=[model, real, sensors], force=force):
        loaded = load_model(Path(model))
        recording = mend(real, sensors, timezone).mended.switching()
        labelled, was_trained_on = loaded.label(recording)
        if out:
            table = writers.plain_table if recording.has_times else writers.segment_table
            with replacing(Path(out)) as staged, staged.open("wb") as file:
                file.writelines(csv_pieces(table(labelled), header=True))
    truth, predicted = (side.events["label"][~was_trained_on] for side in (recording, labelled))
    return Prediction(labelled, loaded.scores(truth, predicted), int(was_trained_on.sum()))
