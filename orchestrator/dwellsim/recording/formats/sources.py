"""The text files of a recording: one file, a folder or an archive."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dwellsim._base.errors import InputError, unknown
from dwellsim._base.files import MEGABYTE, decoded, note_read, read_text

MAX_MEGABYTES = 1000
MAX_FILES = 20_000
_ARCHIVE = re.compile(r"\.(tar(\.(xz|gz|bz2))?|tgz|zip)$", re.IGNORECASE)
_NOT_TEXT = re.compile(r"^\.|\.(png|jpe?g|gif|pdf|svg|xlsx?|docx?|ya?ml|json|html)$", re.IGNORECASE)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, OSError, lzma.LZMAError, zlib.error)


@dataclass(frozen=True)
class Source:
    """A file that is decoded only when asked, since a README may be in any encoding."""

    path: Path
    read: Callable[[], str]
    others: Callable[[], Iterable["Source"]]  # In the same folder or archive.

    @property
    def stem(self) -> str:
        return self.path.name.split(".")[0].lower()

    def beside(self, stem: str) -> "Source | None":
        near = (other for other in self.others() if other.path.parent == self.path.parent)
        return next((other for other in near if other.stem == stem), None)


def find_sources(path: Path) -> list[Source]:
    """The files at `path` in natural order. ARCHIVE/NAME picks one home from an archive."""
    note_read(path)
    if path.is_dir():
        return _in_folder(path)
    if path.exists():
        return _in_archive(path) if _ARCHIVE.search(path.name) else [_file(path)]
    archive = next((p for p in path.parents if p.is_file() and _ARCHIVE.search(p.name)), None)
    if archive is None:
        raise InputError("does not exist", path)
    members, name = _in_archive(archive), path.relative_to(archive).as_posix()
    picks = re.compile(rf"(^|/){re.escape(name)}($|[\W_])")
    chosen = [m for m in members if picks.search(m.path.relative_to(archive).as_posix())]
    if not chosen:
        names = (part for member in members for part in member.path.relative_to(archive).parts)
        raise InputError(unknown("file", name, names), archive)
    return chosen


def _file(path: Path) -> Source:
    return Source(path, partial(read_text, path, MAX_MEGABYTES), partial(_files, path.parent))


def _files(folder: Path) -> list[Source]:
    return _texts(_file(file) for file in folder.iterdir() if file.is_file())


def _in_folder(folder: Path) -> list[Source]:
    sources = _files(folder)
    archives = [source.path.name for source in sources if _ARCHIVE.search(source.path.name)]
    if len(archives) > 1:
        raise InputError(f"holds several recordings; name one of {', '.join(archives)}", folder)
    if not sources and (inner := min(folder.glob("[!.]*/"), default=None)):
        raise InputError(f"holds no text files; name a folder in it, such as {inner}", folder)
    return _in_archive(folder / archives[0]) if archives else sources


def _in_archive(archive: Path) -> list[Source]:
    note_read(archive)
    try:
        # Sizes come first, so that an archive which is too large takes no memory.
        room = MAX_MEGABYTES * MEGABYTE
        for count, (_, size, _) in enumerate(_members(archive), start=1):
            room -= size
            if room < 0 or count > MAX_FILES:
                limit = f"{MAX_MEGABYTES} MB or {MAX_FILES:,} files"
                raise InputError(f"unpacks to more than the limit of {limit}", archive)
        members: list[Source] = []
        for name, _, read in _members(archive):
            path = archive / name.lstrip("/")
            members.append(Source(path, partial(decoded, read(), path), lambda: members))
    except _DAMAGE:
        raise InputError("is a damaged archive", archive) from None
    except RuntimeError:  # What zipfile raises for both.
        raise InputError("has a password or a rare compression; unpack it first", archive) from None
    return _texts(members)


def _members(path: Path) -> Iterator[tuple[str, int, Callable[[], bytes]]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield info.filename, info.file_size, partial(zipped.read, info)
    else:
        with tarfile.open(path) as tar:
            for member in tar:
                if member.isfile() and (file := tar.extractfile(member)):
                    yield member.name, member.size, file.read


def _texts(sources: Iterable[Source]) -> list[Source]:
    texts = [source for source in sources if not _NOT_TEXT.search(source.path.name)]
    return sorted(texts, key=lambda s: re.sub(r"\d+", lambda n: n[0].zfill(9), str(s.path)))
