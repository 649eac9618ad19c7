"""What the plugin is built with: Mono and gRPC from conda-forge, and Protobuf's C# source."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import urllib.request
from collections.abc import Iterable
from pathlib import Path

from dwellsim._base.errors import DwellsimError
from dwellsim._base.files import user_cache, write_atomic

# GrpcCore.cs spells out this version's structures.
_PACKAGES = ("mono=6.12.0.199", "libgrpc=1.51.1")

# The last release that needs no System.Memory, which Unity 2019 lacks.
_PROTOBUF_URL = "https://deb.debian.org/debian/pool/main/p/protobuf/protobuf_3.12.4.orig.tar.gz"
_PROTOBUF_SHA256 = "512e5a674bf31f8b7928a64d8adf73ee67b8fe88339ad29adaa3b84dbaa570d8"


def cache_folder() -> Path:
    chosen = os.environ.get("DWELLSIM_PLUGIN_CACHE") or user_cache("plugin")
    return Path(chosen).expanduser().absolute()


def prefix() -> Path:
    """The conda environment, made on first use."""
    folder = cache_folder() / "env"
    if (done := folder / ".complete").exists():
        return folder
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise DwellsimError("the plugin is for x86-64 Linux, as VirtualHome's headless builds are")
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        raise DwellsimError(
            "building the plugin needs micromamba, mamba or conda on PATH, to fetch Mono and gRPC. "
            "See https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
        )
    print(f"Fetching Mono and gRPC (200 MB, once) into {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    run(
        conda, "create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", *_PACKAGES
    )
    done.touch()
    return folder


def unpack_protobuf(folder: Path) -> None:
    """Put the C# library's source files, and its LICENSE, in `folder`."""
    archive = cache_folder() / Path(_PROTOBUF_URL).name
    if not archive.exists():
        write_atomic(archive, _download_protobuf(archive))
    with tarfile.open(archive) as tar:
        for member in tar:
            name = member.name.partition("/")[2]
            wanted = name.startswith("csharp/src/Google.Protobuf/") and name.endswith(".cs")
            if (wanted or name == "LICENSE") and (file := tar.extractfile(member)):
                (folder / name.replace("/", ".")).write_bytes(file.read())


def compile_csharp(out: Path, sources: Iterable[Path], references: Iterable[Path] = ()) -> None:
    """C# 7.3 against the three core assemblies of .NET 4.7, which every Mono player has."""
    framework = prefix() / "lib/mono/4.7.1-api"
    core = [framework / f"{name}.dll" for name in ("mscorlib", "System", "System.Core")]
    run(
        prefix() / "bin/csc",
        *("-nologo", "-noconfig", "-nostdlib", "-langversion:7.3", "-warnaserror"),
        *("-optimize", "-deterministic", "-unsafe"),
        f"-target:{'exe' if out.suffix == '.exe' else 'library'}",
        f'-out:"{out}"',
        *(f'-reference:"{path}"' for path in [*core, *references]),
        *sorted(sources),
    )


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        output = (done.stdout + done.stderr).strip()[-2000:]
        raise DwellsimError(f"{Path(command[0]).name} failed:\n{output}")
    return done.stdout


def _download_protobuf(archive: Path) -> bytes:
    try:
        with urllib.request.urlopen(_PROTOBUF_URL, timeout=120) as reply:
            data: bytes = reply.read()
    except OSError as error:
        raise DwellsimError(
            f"cannot download {_PROTOBUF_URL}: {error}. "
            f"Save the source archive of Protobuf 3.12.4 as {archive}, and try again"
        ) from None
    if hashlib.sha256(data).hexdigest() != _PROTOBUF_SHA256:
        raise DwellsimError(f"{_PROTOBUF_URL} is not the file that it was")
    return data
