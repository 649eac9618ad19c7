import json
import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dwellsim._base.errors import InputError, needs_extra
from dwellsim.cli._llm_options import llm_options, llm_settings
from dwellsim.cli._options import json_option, writes
from dwellsim.cli._recording import labels_option, load_recording, recording_options

if TYPE_CHECKING:
    from dwellsim.har.recognize.recognition import Recognition
    from dwellsim.har.recognize.task import Task


def _days(context: click.Context, option: click.Parameter, text: str | None) -> range | None:
    if text is None:
        return None
    match = re.fullmatch(r"([1-9]\d{0,5})(?:-(\d{1,6}))?", text.replace(" ", ""))
    if not match or not (days := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise click.BadParameter("should look like 3 or 11-30")
    return days


@click.command("recognize")
@click.argument("real", type=Path)
@click.option("--home", type=Path, required=True, help="The home, its sensors and its residents.")
@click.option("--out", type=Path, required=True, metavar="CSV", help="Where the timelines go.")
@click.option(
    "--method",
    type=click.Choice(["twin", "lahar"]),
    default="twin",
    show_default=True,
    help="A model trained on simulations of the home, or a language model.",
)
@click.option(
    "--residents", type=click.IntRange(1, 4), help="How many.  [default: the home file's, or 1]"
)
@click.option("--days", callback=_days, metavar="A-B", help="Only these days, counted from 1.")
@click.option(
    "--labelled-segments",
    is_flag=True,
    help="As the LAHAR paper did, tell lahar who is at home, from the recording's labels.",
)
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, show_default=True)
@labels_option("the home file's, or the recording's, or aras")
@recording_options
@llm_options
@json_option
@writes("out")
def command(
    real: Path,
    home: Path,
    out: Path,
    method: str,
    residents: int | None,
    days: range | None,
    labelled_segments: bool,
    seed: int,
    labels: str | None,
    sensors: Path | None,
    timezone: str | None,
    llm: dict[str, Any],
    as_json: bool,
) -> None:
    """Work out each resident's activities from a recording, with no real labels.

    REAL may also be a dataset folder. Labels that the recording has are used to score the result.
    """
    from dwellsim.dataset.manifest import is_dataset
    from dwellsim.dataset.reader import Dataset
    from dwellsim.har.recognize.description import read_description
    from dwellsim.har.recognize.recognition import named_timeline
    from dwellsim.har.recognize.report import score_text
    from dwellsim.har.recognize.scoring import right_cause, score, segments
    from dwellsim.har.recognize.task import dataset_recording, prepare
    from dwellsim.recording.timeline import write_timeline

    if method != "lahar" and (llm or labelled_segments):
        raise InputError("--labelled-segments and the --llm options go with --method lahar")
    # Now, so that a missing extra is named before a long recording is read.
    with needs_extra("har" if method == "twin" else "llm"):
        import_module(f"dwellsim.har.recognize.{method}")
    if is_dataset(real):
        description = read_description(home, labels, residents)
        recording = dataset_recording(Dataset(real), description.labels)
    else:
        recording = load_recording(real, sensors, timezone)
        recorded = list(recording.activities["activity"].unique())
        description = read_description(home, labels, residents, recorded)
    task = prepare(recording, real, description, days)
    for remark in task.remarks:
        click.echo(remark, err=True)
    if method == "twin":
        recognition = _with_twin(task, seed)
    else:
        recognition = _with_lahar(task, labelled_segments, llm)
    write_timeline(named_timeline(recognition.spans, description.names), out)
    names = ", ".join(description.names)
    click.echo(f"wrote {len(recognition.spans):,} activities of {names} to {out}", err=True)

    result = {"method": method, "out": str(out), "activities": len(recognition.spans)}
    if len(task.truth):
        scored = segments(task.stretches, task.truth, description)
        result |= score(recognition.spans, task.truth, scored, description)
        if task.causes is not None:
            result["right_cause"] = right_cause(recognition.causes, task.causes)
    if as_json or len(task.truth):
        click.echo(json.dumps(result, indent=2) if as_json else score_text(result))


def _with_twin(task: "Task", seed: int) -> "Recognition":
    from dwellsim.har.recognize.twin import TwinRecogniser

    click.echo("simulating the home, and training on that", err=True)
    return TwinRecogniser(task.description, task.sensors, seed).recognize(task.stretches)


def _with_lahar(task: "Task", labelled_segments: bool, options: dict[str, Any]) -> "Recognition":
    from dwellsim.behaviour.llm.client import Llm
    from dwellsim.har.recognize.lahar import LaharRecogniser
    from dwellsim.har.recognize.recognition import UNANSWERED
    from dwellsim.har.recognize.scoring import segments

    stretches = task.stretches
    if labelled_segments:
        if task.truth.empty:
            raise InputError("--labelled-segments needs a recording with labels")
        stretches = segments(stretches, task.truth, task.description)
    llm = Llm(llm_settings({"temperature": 0, **options}))
    click.echo(f"asking {llm.settings.model} at {llm.settings.server()}", err=True)
    try:
        recognition = LaharRecogniser(task.description, llm).recognize(stretches)
    finally:
        click.echo(str(llm.usage), err=True)
    if failed := (recognition.spans["activity"] == UNANSWERED).sum():
        click.echo(f"{failed:,} spans got no usable answer, and are marked {UNANSWERED}", err=True)
    return recognition
