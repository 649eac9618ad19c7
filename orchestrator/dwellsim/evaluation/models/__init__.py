"""Models that give each segment of a recording one class.

To add one, subclass `base.SegmentClassifier`, and name it here and in `options.MODELS`.
"""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dwellsim.evaluation.models.base import SegmentClassifier, TrainingData


def build_models(
    names: Collection[str], data: "TrainingData", encoder: str
) -> Iterator[tuple[str, "SegmentClassifier"]]:
    """Each named model, pretrained on `data`. A library is loaded only if its model is named."""
    if "default" in names:
        from dwellsim.evaluation.models.default import DefaultModel

        yield "default", DefaultModel(data.in_real_sensors)
    if "trees" in names:
        from dwellsim.evaluation.models.trees import Trees

        yield "trees", Trees(data.in_real_sensors)
    for name in ("tdost", "tdost-temporal"):
        if wanted := {name, f"{name}-converged"} & set(names):
            from dwellsim.evaluation.models import tdost

            pretrained = tdost.pretrain(data, encoder, temporal="temporal" in name)
            for model in sorted(wanted):
                schedule = tdost.PAPER if model == name else tdost.CONVERGED
                yield model, tdost.Tdost(data, pretrained, schedule)
