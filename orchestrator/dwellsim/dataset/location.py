"""Where a dataset is kept: a folder, or a prefix in an S3-compatible store."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyarrow import fs

from dwellsim._base.errors import InputError

_S3 = "s3://"


@dataclass(frozen=True)
class Location:
    """It holds no credentials: each process that uses it takes them from its own environment."""

    path: str
    is_s3: bool = False

    @classmethod
    def of(cls, out: str | os.PathLike[str]) -> "Location":
        text = os.fspath(out)
        if text.lower().startswith(_S3):
            if not re.fullmatch(r"[\w.-]+(/[^/?]+)*", path := text[len(_S3) :].rstrip("/")):
                # Not quoted, since it may hold a key.
                raise InputError(
                    "an S3 address should look like s3://bucket/folder. Keys and the server go "
                    "in AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL"
                )
            return cls(path, is_s3=True)
        if scheme := re.match(r"\w{2,}:/", text):  # A Path has dropped the second slash.
            raise InputError(
                f"cannot use {scheme[0]}/ here; give a folder. Only `generate` writes to s3://"
            )
        return cls(Path(text).expanduser().resolve().as_posix())

    @classmethod
    def to_read(cls, folder: str | os.PathLike[str]) -> "Location":
        """As `of`, but it also takes an S3 address that has been through `Path`."""
        return cls.of(re.sub(r"(?i)^s3:/(?!/)", _S3, os.fspath(folder)))

    def __str__(self) -> str:
        return _S3 + self.path if self.is_s3 else self.path

    def __truediv__(self, name: str) -> "Location":
        return Location(f"{self.path}/{name}", self.is_s3)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def filesystem(self) -> fs.FileSystem:
        return _s3() if self.is_s3 else fs.LocalFileSystem()

    def exists(self) -> bool:
        return bool(self.filesystem.get_file_info(self.path).type != fs.FileType.NotFound)

    def is_file(self) -> bool:
        return bool(self.filesystem.get_file_info(self.path).is_file)

    def children(self) -> list["Location"]:
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True))
        return [self / name for name in sorted(info.base_name for info in found)]

    def sizes(self) -> dict[str, int]:
        """The bytes of each file in this folder's visible folders, by "folder/file"."""
        return {
            f"{folder.name}/{info.base_name}": info.size
            for folder in self.children()
            if not folder.name.startswith(".") and not folder.is_file()
            for info in self.filesystem.get_file_info(fs.FileSelector(folder.path, True))
            if info.is_file
        }

    def size(self) -> int:
        return int(self.filesystem.get_file_info(self.path).size)

    def make_folder(self) -> None:
        if not self.is_s3:  # There, a folder is only the start of its files' names.
            self.filesystem.create_dir(self.path)

    def read(self) -> bytes:
        with self.filesystem.open_input_stream(self.path) as stream:
            return bytes(stream.read())

    def write(self, data: bytes) -> None:
        with self.filesystem.open_output_stream(self.path) as stream:
            stream.write(data)

    def flush(self) -> None:
        """Without this, a power cut could leave a file that has its final name and no contents."""
        if not self.is_s3:
            with Path(self.path).open("r+b") as file:
                os.fsync(file.fileno())

    def move(self, target: "Location") -> None:
        """The target appears whole or not at all."""
        self.filesystem.move(self.path, target.path)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            remove = self.filesystem.delete_file if self.is_file() else self.filesystem.delete_dir
            remove(self.path)


@cache
def _s3() -> fs.FileSystem:
    return fs.S3FileSystem(
        region=os.environ.get("AWS_REGION"),
        endpoint_override=os.environ.get("AWS_ENDPOINT_URL") or None,
        allow_delayed_open=True,  # A small file is then one request, and not three.
    )
