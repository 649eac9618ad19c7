"""Building SVG, and a finished drawing that shows itself in a notebook and saves to a file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from dwellsim._base.errors import InputError
from dwellsim._base.files import write_file

DRAWING_SUFFIXES = (".svg", ".png")
_FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """Add a child. `stroke_width` is written stroke-width, `class_` class, and None not at all."""
    spelled = {
        name.rstrip("_").replace("_", "-"): _spell(value)
        for name, value in attributes.items()
        if value is not None
    }
    child = SubElement(parent, tag, spelled)
    child.text = text and _spell(text)
    return child


def canvas(left: float, top: float, width: float, height: float) -> Element:
    attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": " ".join(map(_spell, (left, top, width, height))),
        "width": _spell(width),
        "height": _spell(height),
        "font-family": _FONTS,
    }
    return Element("svg", attributes)


def points(corners: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in corners)


def markup(element: Element) -> str:
    return tostring(element, "unicode")


def _spell(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else _NOT_IN_XML.sub(" ", str(value))


@dataclass(frozen=True, repr=False)
class Drawing:
    svg: str

    def _repr_svg_(self) -> str:
        return self.svg

    def png(self, zoom: int = 3) -> bytes:
        """At the default zoom, a drawing printed at its own size has 288 dots an inch."""
        from resvg_py import svg_to_bytes

        return bytes(svg_to_bytes(svg_string=self.svg, zoom=zoom, background="white"))

    def save(self, path: str | PathLike[str], force: bool = False) -> None:
        """As SVG or PNG, by the ending of the name."""
        path = Path(path)
        if path.suffix.lower() not in DRAWING_SUFFIXES:
            raise InputError("a drawing's name must end in .svg or .png", path)
        write_file(path, self.png() if path.suffix.lower() == ".png" else self.svg, force)
