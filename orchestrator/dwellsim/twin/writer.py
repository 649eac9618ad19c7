"""Writing a twin as a home file."""

from typing import Any

import yaml

from dwellsim.simulation.homefile import HomeFile


def twin_text(twin: HomeFile) -> str:
    """One line for each room, door and sensor, to be read and corrected by hand."""

    def line(value: Any) -> str:
        text = yaml.safe_dump(
            [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=1e9
        )
        return text.strip()[1:-1]

    data = twin.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    lines = [
        "# A twin of a real home. Its plan is inferred; correct whatever you know better.",
        "rooms:",
    ]
    for name, room in data["rooms"].items():
        room["furniture"] = [item["kind"] for item in room["furniture"]]
        lines.append(f"  {line(name)}: {line(room)}")
    for key in ("doors", "sensors", "residents"):
        lines += ["", f"{key}:", *(f"  - {line(item)}" for item in data[key])]
    return "\n".join(lines) + "\n"
