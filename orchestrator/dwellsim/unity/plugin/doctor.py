"""Checks a build by what it contains, without starting it."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from dwellsim._base.errors import InputError, needs_extra
from dwellsim.unity.plugin.payload import GRPC_LIBRARY, PLUGIN_DLL, PROTOBUF_DLL, SOURCE
from dwellsim.unity.remote.builds import Build, find_build

with needs_extra("unity"):
    import dnfile
    from pefile import PEFormatError

MARK = b"Dwellsim"  # Found in a file of the build once the installer has changed it.


def why_unsuitable(build: Build) -> list[str]:
    """What keeps the plugin from being installed."""
    if not build.game_assembly.is_file():
        return [f"{build.game_assembly} is missing: the plugin needs a Mono build, not IL2CPP"]
    needed = _members_needed()
    if not build.start_up_list.exists():
        needed.append("StoryGenerator.TestDriver.Start")
    present = _members_defined(build.game_assembly)
    return [f"the game has no {member}" for member in needed if member not in present]


def why_not_installed(build: Build) -> list[str]:
    files = [build.managed / PLUGIN_DLL, build.managed / PROTOBUF_DLL]
    files.append(build.plugin_folder / GRPC_LIBRARY)
    lists = [build.start_up_list, build.assembly_list]
    starters = lists if build.start_up_list.exists() else [build.game_assembly]
    if is_built_in(build):
        starters = []
    return [f"{path} is missing" for path in files if not path.is_file()] + [
        f"{path} does not start the plugin" for path in starters if not is_changed(path)
    ]


def check_plugin(folder: str | os.PathLike[str]) -> list[str]:
    """Name all that would keep the plugin from running in a build, without starting it.

    Args:
        folder: The folder of the build.

    Returns:
        One sentence for each missing file, member or system library. Empty if there is none.

    Example:
        >>> dwellsim.check_plugin("virtualhome")  # doctest: +SKIP
        []
    """
    build = find_build(Path(folder))
    if found := why_unsuitable(build):
        return found
    if found := why_not_installed(build):
        return [*found, f"to add the plugin, run: dwellsim plugin install {build.data.parent}"]
    if not build.executable.is_file():
        found.append(f"{build.executable} is missing")
    elif not os.access(build.executable, os.X_OK):
        found.append(f"the build cannot be started; run: chmod +x {build.executable}")
    return [*found, *_missing_from_unity(build), *_missing_from_system(build)]


def is_built_in(build: Build) -> bool:
    """Whether Unity built the plugin in, from a project that has the package."""
    return (build.managed / PLUGIN_DLL).exists() and not build.backup.exists()


def is_changed(path: Path) -> bool:
    return path.is_file() and MARK in path.read_bytes()


def _members_needed() -> list[str]:
    source = (SOURCE / "Runtime/VirtualHome/DriverMembers.cs").read_text("utf-8")
    return [
        f"{owner}.{'get_' if kind == 'Property' else ''}{name}"
        for kind, owner, name in re.findall(r'Find<(\w+)Info>\("(.+)", "(\w+)"\)', source)
    ]


def _missing_from_unity(build: Build) -> Iterator[str]:
    """A build may have been stripped of the parts of Unity that the game does not use."""
    used: dict[str, set[str]] = {}
    for member in _tables(build.managed / PLUGIN_DLL).MemberRef or ():
        owner = member.Class.row
        if str(getattr(owner, "TypeNamespace", "")) == "UnityEngine":
            module = f"{owner.ResolutionScope.row.Name}.dll"
            used.setdefault(module, set()).add(f"UnityEngine.{owner.TypeName}.{member.Name}")
    for module, members in used.items():
        path = build.managed / module
        present = _members_defined(path) if path.is_file() else set()
        yield from (f"{module} has no {member}" for member in sorted(members - present))


def _missing_from_system(build: Build) -> Iterator[str]:
    command = ["ldd", str(build.plugin_folder / GRPC_LIBRARY)]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    yield from sorted(
        {f"gRPC cannot load: {line.strip()}" for line in lines if "not found" in line}
    )


def _members_defined(assembly: Path) -> set[str]:
    return {
        f"{owner.TypeNamespace}.{owner.TypeName}.{member.row.Name}"
        for owner in _tables(assembly).TypeDef or ()
        for member in [*owner.FieldList, *owner.MethodList]
    }


def _tables(assembly: Path) -> dnfile.stream.MetaDataTables:
    try:
        metadata = dnfile.dnPE(data=assembly.read_bytes()).net  # type: ignore[no-untyped-call]
    except PEFormatError:
        metadata = None
    if metadata is None or metadata.mdtables is None:
        raise InputError("is not a .NET assembly; unpack the build again", assembly)
    return metadata.mdtables
