"""Adds the plugin to a build or to a Unity project, and takes it out again."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from dwellsim._base.errors import InputError
from dwellsim._base.files import write_atomic
from dwellsim.unity.plugin.doctor import is_built_in, is_changed, why_unsuitable
from dwellsim.unity.plugin.payload import PLUGIN_DLL, PROTOBUF_DLL, SOURCE, build_payload
from dwellsim.unity.plugin.toolchain import prefix, run
from dwellsim.unity.remote.builds import Build, find_build

_DLLS = (PLUGIN_DLL, PROTOBUF_DLL)
_USER_ASSEMBLY = 16
_START_UP_METHOD = {
    "assemblyName": "Dwellsim",
    "nameSpace": "Dwellsim",
    "className": "Boot",
    "methodName": "Init",
    "loadTypes": 0,  # After the first scene has loaded.
    "isUnityClass": False,
}


def install_plugin(folder: str | PathLike[str]) -> Path:
    """Add the plugin to a Linux build of VirtualHome, or its package to a Unity project.

    The first install compiles it, and needs the network and `micromamba`, `mamba` or `conda`.

    Args:
        folder: The folder of the build or the project.

    Returns:
        The folder that was added.

    Example:
        >>> dwellsim.install_plugin("virtualhome")  # doctest: +SKIP
    """
    if package := package_folder(Path(folder)):
        install_package(package)
        return package
    install(build := find_build(Path(folder)))
    return build.plugin_folder


def uninstall_plugin(folder: str | PathLike[str]) -> None:
    """Remove the plugin, and put back the files that its install changed.

    Args:
        folder: The folder of the build or the project.

    Example:
        >>> dwellsim.uninstall_plugin("virtualhome")  # doctest: +SKIP
    """
    if (package := package_folder(Path(folder))) is None:
        uninstall(find_build(Path(folder)))
    elif package.exists():
        shutil.rmtree(package)


def install(build: Build) -> None:
    if problems := why_unsuitable(build):
        raise InputError(f"cannot take the plugin: {'; '.join(problems)}", build.data.parent)
    payload = build_payload()
    if is_built_in(build):  # Unity has left out gRPC.
        shutil.rmtree(build.plugin_folder, ignore_errors=True)
        shutil.copytree(payload / "Native", build.plugin_folder)
    else:
        uninstall(build)
        _add(build, payload)
    if build.executable.is_file():  # Unpacking a zip file often loses these bits.
        build.executable.chmod(build.executable.stat().st_mode | 0o111)


def uninstall(build: Build) -> None:
    if is_built_in(build):
        raise InputError(
            "has no backup. If it was built with the package, take that out and build it again",
            build.data.parent,
        )
    # A file that was replaced since the install, by a newer build, is left as it is.
    changed = (build.start_up_list, build.assembly_list, build.game_assembly)
    for path in filter(is_changed, changed):
        backup = build.backup / path.name
        if not backup.is_file():
            raise InputError(f"starts the plugin, but its backup {backup} is gone", path)
        backup.replace(path)
    for name in _DLLS:
        (build.managed / name).unlink(missing_ok=True)
    if build.plugin_folder.exists():
        shutil.rmtree(build.plugin_folder)


def package_folder(path: Path) -> Path | None:
    """Where the package goes, if `path` is a Unity project."""
    is_project = (path / "ProjectSettings").is_dir() and (path / "Assets").is_dir()
    return path / "Packages" / "com.dwellsim.plugin" if is_project else None


def install_package(folder: Path) -> None:
    """As source, with the editor window. Unity keeps the .meta files of an earlier install."""
    payload = build_payload()
    # Unity would compile a stale script, and crash if a library that it has loaded were rewritten.
    for path in list(folder.rglob("*")):
        if path.is_file() and path.suffix != ".meta":
            path.unlink()
    # It would compile the tests too, and they need a newer .NET than Unity 2019 has.
    left_out = shutil.ignore_patterns("*~", "Tests")
    shutil.copytree(SOURCE, folder, ignore=left_out, dirs_exist_ok=True)
    shutil.copytree(payload / "Native", folder / "Native~", dirs_exist_ok=True)
    shutil.copy(payload / PROTOBUF_DLL, folder / "Runtime")


def _add(build: Build, payload: Path) -> None:
    """Only the last step makes the build start the plugin, so an interruption is harmless."""
    changed = _registered(build) if build.start_up_list.exists() else _patched(build, payload)
    shutil.copytree(payload / "Native", build.plugin_folder)
    build.backup.mkdir()
    for name in _DLLS:
        shutil.copy(payload / name, build.managed)
    for path, content in changed.items():
        shutil.copy2(path, build.backup)
        write_atomic(path, content)


def _registered(build: Build) -> dict[Path, bytes]:
    additions: dict[Path, dict[str, Sequence[object]]] = {
        build.assembly_list: {"names": list(_DLLS), "types": [_USER_ASSEMBLY] * len(_DLLS)},
        build.start_up_list: {"root": [_START_UP_METHOD]},
    }
    changed = {}
    for path, lists in additions.items():
        try:
            document = json.loads(path.read_bytes())
            document |= {key: [*document[key], *added] for key, added in lists.items()}
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError("is not as Unity writes it; unpack the build again", path) from None
        changed[path] = json.dumps(document, separators=(",", ":")).encode()
    return changed


def _patched(build: Build, payload: Path) -> dict[Path, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        patched = Path(scratch, "patched.dll")
        patcher = (prefix() / "bin/mono", payload / "Tools/Patcher.exe")
        run(*patcher, build.game_assembly, payload / PLUGIN_DLL, patched)
        return {build.game_assembly: patched.read_bytes()}
