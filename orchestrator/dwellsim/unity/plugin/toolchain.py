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
from urllib.parse import urlsplit

from dwellsim._base.errors import DwellsimError
from dwellsim._base.files import user_cache, write_atomic

# GrpcCore.cs spells out this version's structures.
_PACKAGES = ("mono=6.12.0.199", "libgrpc=1.51.1")

# The last release that needs no System.Memory, which Unity 2019 lacks.
_PROTOBUF = "pool/main/p/protobuf/protobuf_3.12.4.orig.tar.gz"
_PROTOBUF_UPSTREAM = "https://github.com/protocolbuffers/protobuf/archive/v3.12.4.tar.gz"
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
    archive = cache_folder() / Path(_PROTOBUF).name
    if not archive.exists():
        write_atomic(archive, _download_protobuf())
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


def _download_protobuf() -> bytes:
    """From the machine's own Debian or Ubuntu mirrors, which hold the same file, or from GitHub."""
    failures = []
    for url in [*(f"{mirror}{_PROTOBUF}" for mirror in _apt_mirrors()), _PROTOBUF_UPSTREAM]:
        host = urlsplit(url).hostname
        try:
            with urllib.request.urlopen(url, timeout=120) as reply:
                data: bytes = reply.read()
        except OSError as error:
            failures.append(f"{host}: {error}")
            continue
        if hashlib.sha256(data).hexdigest() == _PROTOBUF_SHA256:
            return data
        failures.append(f"{host}: the file has changed")
    raise DwellsimError(f"cannot download Protobuf's source ({'; '.join(failures)})")


def _apt_mirrors() -> list[str]:
    if shutil.which("apt-get") is None:
        return []
    listed = run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").split()
    return [uri for uri in dict.fromkeys(listed) if uri.startswith("http") and "@" not in uri]
