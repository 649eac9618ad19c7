"""Compiles the plugin from the Unity package's source."""

import hashlib
import re
import shutil
import tempfile
from pathlib import Path

from dwellsim.unity.plugin.toolchain import (
    cache_folder,
    compile_csharp,
    prefix,
    run,
    unpack_protobuf,
)

_IN_WHEEL = Path(__file__).parent / "unity_plugin"
SOURCE = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[4] / "unity_plugin"

PLUGIN_DLL = "Dwellsim.dll"
PROTOBUF_DLL = "Dwellsim.Protobuf.dll"  # Renamed, so as never to replace a build's own Protobuf.
GRPC_LIBRARY = "libgrpc_unsecure.so.29"

UNITY_MODULES = ("CoreModule", "AnimationModule")
_INPUTS = ("Runtime", "Patcher~", "StandIn~/UnityEngine")


def build_payload() -> Path:
    """A folder that holds the two DLLs, `Native/` and `Tools/`. Built once for each source."""
    sources = sorted(path for part in _INPUTS for path in (SOURCE / part).rglob("*.cs"))
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    payload = cache_folder() / f"payload-{version}"
    if not payload.exists():
        prefix()
        with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
            _build(Path(scratch, "payload"), Path(scratch))
            if not payload.exists():
                Path(scratch, "payload").rename(payload)
    return payload


def _build(payload: Path, scratch: Path) -> None:
    native, tools = payload / "Native", payload / "Tools"
    native.mkdir(parents=True)
    tools.mkdir()

    unpack_protobuf(scratch)
    compile_csharp(payload / PROTOBUF_DLL, scratch.glob("*.cs"))
    shutil.copy(scratch / "LICENSE", native / "LICENSE.protobuf")

    unity: list[Path] = []
    for module in UNITY_MODULES:
        declarations = SOURCE / "StandIn~/UnityEngine" / f"{module}.cs"
        compile_csharp(tools / f"UnityEngine.{module}.dll", [declarations], unity)
        unity.append(tools / f"UnityEngine.{module}.dll")
    runtime = (SOURCE / "Runtime").rglob("*.cs")
    compile_csharp(payload / PLUGIN_DLL, runtime, [payload / PROTOBUF_DLL, *unity])

    cecil = next(prefix().glob("lib/mono/gac/Mono.Cecil/0.11*/Mono.Cecil.dll"))
    compile_csharp(tools / "Patcher.exe", [SOURCE / "Patcher~/Patcher.cs"], [cecil])

    # conda-forge's libraries look for each other in their own folder, so they can be moved.
    grpc = prefix() / "lib" / GRPC_LIBRARY
    needed = map(Path, re.findall(r"=> (/.+) \(0x", run("ldd", grpc)))
    for library in [grpc, *(path for path in needed if path.is_relative_to(prefix()))]:
        shutil.copy(library, native)
