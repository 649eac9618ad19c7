"""Users' YAML files, checked against a model, with errors that name the line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import pydantic
import yaml

from dwellsim._base.errors import InputError, KeyPath, at_key, unknown
from dwellsim._base.files import read_text

MAX_MEGABYTES = 2
MAX_DEPTH = 20
MAX_VALUES = 200_000  # Counted with aliases expanded.

Model = TypeVar("Model", bound=pydantic.BaseModel)
Share = Annotated[float, pydantic.Field(ge=0, le=1)]
Seed = Annotated[int, pydantic.Field(ge=0, lt=2**63)]

# In place of pydantic's words, by how the type of its error begins.
_WANTED = {
    ("list_type", "tuple_type"): "should be a list, such as [a, b]",
    ("dict_type", "model_type"): "should be a mapping, such as {key: value}",
    ("int_",): "should be a whole number",
    ("float_",): "should be a number",
    ("bool_",): "should be true or false",
    ("date_",): "should be a date, such as 2024-01-31",
    ("string_type", "path_type"): "should be text",
}


class Section(pydantic.BaseModel):
    """A mapping that a user writes. Keys and choices ignore case; unknown ones get suggestions."""

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return {} if data is None else data
        known, checked = _choices_by_key(cls), {}
        for written, value in data.items():
            if (key := plain_key(written)) not in known:
                raise _KeyError(unknown("key", str(written), known), written)
            if key in checked:
                raise _KeyError(f"{written!r} is given twice", written)
            checked[key] = _as_chosen(value, known[key]) if known[key] else value
        return checked


class Toggles(Section):
    """A section whose keys are each off unless given. It is true if any is on."""

    def __bool__(self) -> bool:
        return any(value for _, value in self)


class YamlFile:
    """A parsed file that can say on which line each value stands."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Text that is copied from a web page has no-break spaces, which YAML takes for letters.
        self._text = text = read_text(path, MAX_MEGABYTES).replace("\xa0", " ")
        try:
            self._check_size(text)
            loader = _Loader(text)
            root = loader.get_single_node()
            self._check_nodes(root)
            self.data: Any = loader.construct_document(root) if root else None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise InputError(f"not valid YAML: {_problem(error, text)}", path, line) from None
        except yaml.reader.ReaderError as error:
            line = text.encode()[: error.position].count(b"\n") + 1
            raise InputError(f"not valid YAML: {error.reason}", path, line) from None

    def read(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except pydantic.ValidationError as error:
            cause, location = explain(error)
            raise self.error(cause, *location) from None

    def error(self, cause: str, *location: str | int) -> InputError:
        """An error about the value at `location`, such as ("rooms", "kitchen", "size")."""
        node, line = _Loader(self._text).get_single_node(), None
        for part in location:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if plain_key(key.value) == plain_key(part):
                        node, line = value, key.start_mark.line + 1
                        break
            elif isinstance(node, yaml.SequenceNode) and part in range(len(node.value)):
                node = node.value[part]
                line = node.start_mark.line + 1
        return InputError(cause, self.path, line)

    @contextmanager
    def at(self, *location: str | int) -> Iterator[None]:
        """Give an InputError from this block the line of its key, looked up under `location`."""
        try:
            with at_key(*location):
                yield
        except InputError as error:
            raise (error if error.file else self.error(error.cause, *error.key)) from None

    def _check_size(self, text: str) -> None:
        # Before composing, which recurses once for each level and keeps every value.
        depth = values = 0
        for event in yaml.parse(text, _Loader):
            values += isinstance(event, yaml.NodeEvent)
            self._check_count(values)
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                line = event.start_mark.line + 1 if event.start_mark else None
                raise InputError(f"nested deeper than {MAX_DEPTH} levels", self.path, line)

    def _check_count(self, values: int) -> None:
        if values > MAX_VALUES:
            raise InputError(f"holds more than {MAX_VALUES:,} values", self.path)

    def _check_nodes(self, root: yaml.Node | None) -> None:
        pending, seen = [root], 0
        while pending:
            node = pending.pop()
            seen += 1
            self._check_count(seen + len(pending))
            if isinstance(node, yaml.SequenceNode):
                pending += node.value
            elif isinstance(node, yaml.MappingNode):
                keys = set()
                for key, value in node.value:
                    line = key.start_mark.line + 1
                    if not isinstance(key, yaml.ScalarNode):
                        raise InputError("a key is a name, not a list or mapping", self.path, line)
                    if key.value in keys:  # PyYAML would keep the last and say nothing.
                        raise InputError(f"{key.value!r} is given twice", self.path, line)
                    keys.add(key.value)
                    pending.append(value)


def overlay(base: Section, changes: Section | Mapping[str, Any]) -> dict[str, Any]:
    """The keys of `base` with `changes` on top. This is the one rule for overriding settings.

    Sections merge key by key, at every depth. A list or a plain value replaces the old one, and
    null switches a fault or rare event off. So does an empty section, for all that it holds.
    """
    values = given(base)
    for written, value in (given(changes) if isinstance(changes, Section) else changes).items():
        old = values.get(key := plain_key(written))
        if isinstance(old, Section) and isinstance(value, str | int | float):
            with suppress(pydantic.ValidationError):  # Left for the whole model to report.
                value = type(old).model_validate(value)  # A bare number stands for one key.
        if isinstance(old, Section) and isinstance(value, Section | Mapping):
            is_empty = not (given(value) if isinstance(value, Section) else value)
            if not (is_empty and isinstance(old, Toggles)):
                value = overlay(old, value)
        values[key] = value
    return values


def given(section: Section) -> dict[str, Any]:
    """The keys that were set, without those that took their defaults."""
    fields = type(section).model_fields
    return {fields[key].alias or key: getattr(section, key) for key in section.model_fields_set}


def validated(model: type[Model], values: Mapping[str, Any]) -> Model:
    """Check settings that come from Python, with the same messages as for a file."""
    try:
        return model.model_validate(values)
    except pydantic.ValidationError as error:
        cause, key = explain(error)
        raise InputError(cause, key=key) from None


def explain(error: pydantic.ValidationError) -> tuple[str, KeyPath]:
    """The most specific problem in a few words, and where it is."""
    problem = max(error.errors(), key=lambda problem: len(problem["loc"]))
    location, kind, details = problem["loc"], problem["type"], problem.get("ctx", {})
    raised = details.get("error") if kind == "value_error" else None
    if isinstance(raised, _KeyError):
        return str(raised), (*location, raised.key)
    name = ".".join(part for part in location if isinstance(part, str) and "[" not in part)
    if kind == "missing":
        return f"{name} is missing{' a value' if isinstance(location[-1], int) else ''}", location
    if raised:
        cause = str(raised)
    elif problem["input"] is None:
        cause = "has no value" if name else "is empty"
    elif kind == "too_long":
        cause = f"has more than the limit of {details['max_length']:,} items"
    elif kind == "too_short":
        cause = f"needs at least {details['min_length']} item(s)"
    elif kind == "literal_error":
        choices = re.findall(r"'([^']*)'", details["expected"])
        cause = unknown("choice", str(problem["input"]), choices)
    else:
        wanted = next((say for key, say in _WANTED.items() if kind.startswith(key)), problem["msg"])
        cause = f"{wanted.removeprefix('Input ')}, not {str(problem['input'])[:60]!r}"
    return f"{name}: {cause}" if name else cause, location


def plain_key(key: object) -> str:
    """A key as we spell it: "Watch TV" is "watch_tv"."""
    return re.sub(r"[\s-]+", "_", str(key).strip().lower())


def split_names(names: str | Sequence[str] | None) -> list[str]:
    """A list of names, or one text with commas between them, as on the command line."""
    parts = names.split(",") if isinstance(names, str) else names or ()
    return [name.strip() for name in parts if name.strip()]


@cache
def _choices_by_key(model: type[Section]) -> dict[str, set[object]]:
    fields = model.model_fields.items()
    return {field.alias or name: _choices(field.annotation) for name, field in fields}


def _choices(annotation: object) -> set[object]:
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    return {choice for part in get_args(annotation) for choice in _choices(part)}


def _as_chosen(value: object, choices: set[object]) -> object:
    if isinstance(value, list):
        return [_as_chosen(item, choices) for item in value]
    return value.lower() if isinstance(value, str) and value.lower() in choices else value


def _problem(error: yaml.MarkedYAMLError, text: str) -> str:
    index = error.problem_mark.index if error.problem_mark else len(text)
    found = text[index : index + 1]
    if found == "\t":
        return "indent with spaces, not tabs"
    if "cannot start any token" in str(error.problem):
        return f"nothing may start with {found!r}; remove it, or put the value in quotes"
    return ", ".join(filter(None, [error.context, error.problem]))


class _KeyError(ValueError):
    def __init__(self, cause: str, key: str) -> None:
        super().__init__(cause)
        self.key = key


class _Loader(yaml.CSafeLoader):
    """Leaves scalars as text for the model to convert.

    YAML 1.1 would read the time 7:30 as 450, the name 010 as 8 and the word "on" as true.
    """

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    yaml_constructors = {  # noqa: RUF012
        tag: construct
        for tag, construct in yaml.SafeLoader.yaml_constructors.items()
        if tag is None or tag.endswith((":null", ":str", ":seq", ":map"))
    }
