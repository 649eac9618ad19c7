"""Prints docs/api.md from the docstrings of everything that `dwellsim` exports. Run `make api`."""

import ast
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
    """It comes from the source, so that the page is the same under every version of Python."""
    function = vars(subject).get("__init__") if inspect.isclass(subject) else subject
    if not inspect.isfunction(function) or function.__code__.co_filename.startswith("<"):
        return ""
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(node, ast.FunctionDef)
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    arguments = re.sub(r"^(self|cls)\b(, )?", "", ast.unparse(node.args))
    text = textwrap.fill(f"{name}({arguments})", WIDTH, subsequent_indent="    ")
    return f"```text\n{text}\n```"


def section(match: re.Match[str]) -> str:
    title, body = match[1], textwrap.dedent(match[2]).strip()
    if title == "Example":
        return f"```pycon\n{body}\n```\n\n"
    if title in ("Returns", "Yields"):
        return f"**{title}:** {body}\n\n"
    items = re.sub(r"^(\S[^:\n]*):", r"- `\1`:", body, flags=re.M)
    heading = "" if title == "Args" else f"**{title}:**\n\n"
    return heading + re.sub(r"^ +", "  ", items, flags=re.M) + "\n\n"


def page() -> str:
    entries = list(documented())
    rows = (
        f"| [`{name}`](#{name.lower()}) | {docstring(subject).splitlines()[0]} |"
        for name, subject in entries
        if "." not in name
    )
    parts = [INTRODUCTION, "\n".join(["| Name | Purpose |", "|---|---|", *rows])]
    for name, subject in entries:
        text = SECTION.sub(section, docstring(subject)).strip()
        parts += [f"{'###' if '.' in name else '##'} {name}", signature(name, subject), text]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    print(page(), end="")
