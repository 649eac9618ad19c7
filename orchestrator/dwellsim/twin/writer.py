"""A twin's home file, laid out to be read and corrected by hand."""

from collections.abc import Sequence
from typing import Any

import yaml

from dwellsim.twin.floor_plan import Entry

_HEADINGS = {
    "rooms": "Lengths are metres. The rooms and doors are inferred, and the shapes are made up.",
    "doors": "The first is the front door.",
    "sensors": "`sees` is the chance of noticing a movement at each spot.\n"
    "# `holds` and `recoveries` are the seconds on, and then blind, from shortest to longest.\n"
    "# `sensitivity` is the firings of a contact, switch or mat for each use.",
    "residents": "A key that is left out is drawn anew for each simulated household.",
}
_EXACT = ("at", "size", "holds", "interval")


def rounded(value: Any) -> Any:
    """With two significant digits in each fitted number, which is all that a recording settles."""
    if isinstance(value, dict):
        return {key: own if key in _EXACT else rounded(own) for key, own in value.items()}
    if isinstance(value, list):
        return [rounded(own) for own in value]
    if isinstance(value, float):
        return int(short) if (short := float(f"{value:.2g}")).is_integer() else short
    return value


def twin_text(twin: Entry, notes: Sequence[str]) -> str:
    lines = ["# A twin of a real home. Correct whatever you know better."]
    lines += [f"# Note: {' '.join(note.split())}" for note in notes]
    for section, heading in _HEADINGS.items():
        lines += ["", f"# {heading}", f"{section}:"]
        for item in twin[section]:
            if section == "rooms":
                lines.append(f"  {_flow(item)}: {_flow(twin[section][item])}")
            elif section == "residents":
                keys = (
                    f"{key}: {_flow(value)}" for key, value in item.items() if value not in ({}, [])
                )
                lines.append("  - " + "\n    ".join(keys))
            else:
                lines.append(f"  - {_flow(item)}")
    return "\n".join(lines) + "\n"


def _flow(value: Any) -> str:
    text = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=1e9
    )
    return text.strip()[1:-1]
