import io
import json
import re
import sys
from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim._base.errors import InputError
from dwellsim.cli._llm_options import llm_options
from dwellsim.cli._options import (
    json_option,
    labels_option,
    partial_option,
    recording_options,
    writes,
)


def _days(context: click.Context, option: click.Parameter, text: str | None) -> range | None:
    if text is None:
        return None
    match = re.fullmatch(r"([1-9]\d{0,5})(?:-(\d{1,6}))?", text.replace(" ", ""))
    if not match or not (days := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise click.BadParameter("should look like 3 or 11-30")
    return days


@click.command("recognize")
@click.argument("real", type=Path)
@click.option("--out", type=Path, metavar="CSV", help="Where the timeline goes.")
@recording_options
@click.option(
    "--residents", type=click.IntRange(1), help="How many.  [default: the home file's, or 1]"
)
@labels_option("the home file's, or the labels' own classes, or adl")
@click.option("--home", type=Path, help="A home file, whose plan and habits it adapts to.")
@click.option("--train-on", type=Path, metavar="CSV", help="Labels for some of the time.")
@click.option("--save", type=Path, metavar="MODEL", help="Keep the adapted model.")
@click.option("--model", type=Path, metavar="MODEL", help="Use a model that --save kept.")
@click.option("--days", callback=_days, metavar="A-B", help="Only these days, counted from 1.")
@click.option("--live", is_flag=True, help="Label JSON lines from standard input as they arrive.")
@click.option("--seed", type=click.IntRange(0, 2**63 - 1), default=0, show_default=True)
@click.option(
    "--method",
    type=click.Choice(["pretrained", "twin", "lahar"]),
    help="The pretrained model, that model adapted to simulations of --home, or a language model."
    "  [default: twin with --home, else pretrained]",
)
@click.option(
    "--labelled-segments",
    is_flag=True,
    help="As the LAHAR paper did, tell lahar who is at home, from the recording's labels.",
)
@llm_options
@json_option
@writes("out", "save")
@partial_option("real")
def command(real: Path, live: bool, as_json: bool, **options: Any) -> None:
    """Work out each resident's activities from a recording, with no labels.

    REAL may also be a dataset's folder, or - with --live. Labels that it has are used only to
    score the result.
    """
    if live != (str(real) == "-"):
        raise InputError("live labels are read from standard input: use `recognize - --live`")
    if live:
        return _live(**options)
    if not options["out"]:
        raise click.UsageError("Missing option '--out'.")
    from dwellsim.har.timeline_report import score_text

    timeline, out = dwellsim.recognize(real, **options), options["out"]
    names = ", ".join(sorted(timeline["resident"].unique()))
    click.echo(f"Wrote {len(timeline):,} activities of {names} to {out}", err=True)
    method = options["method"] or ("twin" if options["home"] else "pretrained")
    scores = timeline.attrs.get("scores", {})
    if as_json:
        result = {"method": method, "out": str(out), "activities": len(timeline), **scores}
        click.echo(json.dumps(result, indent=2))
    elif scores:
        click.echo(score_text(scores))
    return None


def _live(
    sensors: Path | None,
    timezone: str | None,
    residents: int | None,
    labels: str | None,
    model: Path | None,
    **others: Any,
) -> None:
    for name in (name for name, value in others.items() if value):
        hint = "; to adapt, use --save and then --model" if name in ("home", "train_on") else ""
        raise InputError(f"--{name.replace('_', '-')} does not go with --live{hint}")
    if isinstance(sys.stdin, io.TextIOWrapper):  # One garbled line must not end the run.
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    kind = dwellsim.Recognizer
    recognizer = kind.load(model, residents, labels) if model else kind(residents, labels)
    for change in recognizer.stream(sys.stdin, sensors, timezone):
        click.echo(json.dumps(change))
