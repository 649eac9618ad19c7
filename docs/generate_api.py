"""Prints docs/api.md from the docstrings of everything that `dwellsim` exports. Run `make api`."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import dwellsim

INTRODUCTION = """\
# The Python API

<!-- `make api` generates this page from the docstrings. Edit those. -->

Everything here is in the top-level package, as in `dwellsim.generate(...)`. Bad input raises
[`InputError`](#inputerror). The tests run the examples, in a folder that holds `configs/` and the
output of these commands:

```sh
dwellsim generate --home configs/homes/flat.yaml --days 3 --out homes
dwellsim export homes --format csv --labels aruba --out recording.csv
python -c "import pandas; pandas.read_parquet('homes/sensors').to_csv('sensors.csv')"
```"""
# The headings of the index, with the packages whose names go under each.
GROUPS = {
    "Simulating": ("simulation", "home", "behaviour"),
    "Datasets and recordings": ("dataset", "recording", "viewer"),
    "Recognising activities, and testing a system": ("har",),
    "Twins, and what the data is worth": ("twin", "evaluation"),
    "Wearables": ("wearable",),
    "Unity": ("unity",),
    "Errors": ("_base",),
}
SECTION = re.compile(r"^(Args|Attributes|Returns|Yields|Raises|Example):\n((?:(?: .*)?\n)+)", re.M)
WIDTH = 100


def documented() -> Iterator[tuple[str, Any]]:
    """Each exported name, followed by its public methods and properties if it is a class."""
    for name in sorted(dwellsim.__all__, key=str.lower):
        if not callable(exported := getattr(dwellsim, name)):
            continue
        yield name, exported
        bases = exported.__mro__ if inspect.isclass(exported) else ()
        own = (base for base in reversed(bases) if base.__module__.startswith("dwellsim"))
        members = {key: value for base in own for key, value in vars(base).items()}
        for key, member in members.items():
            member = getattr(member, "__func__", member)  # A class method holds its function.
            is_call = inspect.isfunction(member) or isinstance(member, property | cached_property)
            if is_call and member.__doc__ and not key.startswith(("_", "model_")):
                yield f"{name}.{key}", member


def docstring(subject: Any) -> str:
    return inspect.cleandoc(subject.__doc__ or "") + "\n"


def signature(name: str, subject: Any) -> str:
    """Without its types, which the docstring gives in words."""
    if not (
        inspect.isfunction(subject) or (inspect.isclass(subject) and "Args:" in docstring(subject))
    ):
        return ""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(subject).parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    text = re.sub(r"<[^,]*>", "...", f"{name}{inspect.Signature(parameters)}")
    return f"```text\n{textwrap.fill(text, WIDTH, subsequent_indent='    ')}\n```"


def section(match: re.Match[str]) -> str:
    title, body = match[1], textwrap.dedent(match[2]).strip()
    if title == "Example":
        return f"```pycon\n{body}\n```\n\n"
    if title in ("Returns", "Yields"):
        return f"**{title}:** {body}\n\n"
    items = re.sub(r"^(\S[^:\n]*):", r"- `\1`:", body, flags=re.M)
    heading = "" if title == "Args" else f"**{title}:**\n\n"
    return heading + re.sub(r"^ +", "  ", items, flags=re.M) + "\n\n"


def index() -> str:
    lines: dict[str, list[str]] = {heading: [] for heading in GROUPS}
    heading_of = {package: heading for heading, own in GROUPS.items() for package in own}
    for name, subject in documented():
        if "." not in name:
            summary = docstring(subject).partition("\n")[0]
            heading = heading_of[subject.__module__.split(".")[1]]
            lines[heading].append(f"- [`{name}`](#{name.lower()}): {summary}")
    return "\n\n".join("\n".join([f"**{heading}**\n", *own]) for heading, own in lines.items())


def page() -> str:
    parts = [INTRODUCTION, index()]
    for name, subject in documented():
        text = SECTION.sub(section, docstring(subject)).strip()
        parts += [f"{'###' if '.' in name else '##'} {name}", signature(name, subject), text]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    print(page(), end="")
