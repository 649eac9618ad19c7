"""Prompts as text files. A file of the same name in the user's folder replaces ours."""

from collections.abc import Mapping
from pathlib import Path

from langchain_core.prompts import PromptTemplate

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import read_text

BUILT_IN = Path(__file__).with_name("prompts")
MAX_MEGABYTES = 1


class Prompts:
    """Reads every prompt at once, so that a mistake in one shows before anything is paid for."""

    def __init__(self, folder: Path | None) -> None:
        self._templates = {path.stem: _read(path) for path in BUILT_IN.glob("*.txt")}
        if folder is None:
            return
        if not (paths := sorted(folder.expanduser().glob("*.txt"))):
            raise InputError(f"holds no prompts; copy some from {BUILT_IN}", folder)
        for path in paths:
            if path.stem not in self._templates:
                raise InputError(unknown("prompt", path.stem, self._templates), path)
            template, known = _read(path), self._templates[path.stem].input_variables
            for name in template.input_variables:
                if name not in known:
                    cause = unknown("placeholder", name, known)
                    raise InputError(f"{cause} (write a literal brace twice)", path)
            self._templates[path.stem] = template

    def fill(self, name: str, values: Mapping[str, object]) -> str:
        return self._templates[name].format(**values)


def _read(path: Path) -> PromptTemplate:
    if not (text := read_text(path, MAX_MEGABYTES).strip()):
        raise InputError("is empty", path)
    try:
        return PromptTemplate.from_template(text)
    except ValueError as error:
        raise InputError(f"{error} (write a literal brace twice)", path) from None
