"""Checks the stand-in's declarations of Unity against the real assemblies in a given folder."""

import re
import sys
import tempfile
from pathlib import Path

from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.unity.plugin.payload import (
    PLUGIN_DLL,
    PROTOBUF_DLL,
    SOURCE,
    UNITY_MODULES,
    build_payload,
)
from dwellsim.unity.plugin.toolchain import compile_csharp, prefix, run


def check_against(managed: Path) -> None:
    """Compile the plugin against a player's `Managed` folder, in place of our declarations."""
    unity = [managed / f"UnityEngine.{module}.dll" for module in UNITY_MODULES]
    for path in unity:
        if not path.is_file():
            raise InputError(
                f"has no {path.name}; name a player's NAME_Data/Managed folder", managed
            )
    payload = build_payload()
    # Players from Unity 2021 on are built against .NET Standard, and ship the file that maps it.
    references = [payload / PROTOBUF_DLL, *unity, *managed.glob("netstandard.dll")]
    with tempfile.TemporaryDirectory() as scratch:
        compile_csharp(Path(scratch, PLUGIN_DLL), (SOURCE / "Runtime").rglob("*.cs"), references)
        # The shipped DLL binds to the same members only if our declarations match Unity's exactly.
        ours, real = (unity_members(folder / PLUGIN_DLL) for folder in (payload, Path(scratch)))
    if ours != real:
        raise DwellsimError(f"our declarations differ from Unity's in: {sorted(ours ^ real)}")
    print(f"The plugin compiles against {managed}, and binds to the same {len(real)} members.")


def unity_members(plugin: Path) -> set[str]:
    """The signature of each member of Unity that a DLL refers to."""
    listing = run(prefix() / "bin/mono", prefix() / "lib/mono/4.5/ikdasm.exe", plugin)
    uses = re.findall(r"(?m)^\s*IL_\w+:\s+\S+\s+(.*\[UnityEngine\.\w+\].*::.*(?:,\n.*)*)", listing)
    return {" ".join(use.split()) for use in uses if "Dwellsim" not in use.partition("::")[0]}


if __name__ == "__main__":
    try:
        check_against(Path(sys.argv[1]))
    except DwellsimError as error:
        sys.exit(f"error: {error}")
