"""The parts of a Linux build of VirtualHome."""

from pathlib import Path

from dwellsim._base.errors import InputError
from dwellsim.unity.settings import EngineSettings


class Build:
    def __init__(self, data: Path) -> None:
        self.data = data  # The folder NAME_Data.
        bare = Path(str(data).removesuffix("_Data"))
        usual = Path(f"{bare}.x86_64")
        self.executable = bare if bare.is_file() and not usual.exists() else usual
        self.managed = data / "Managed"
        self.game_assembly = self.managed / "Assembly-CSharp.dll"
        # Only players from Unity 2020 on have these two.
        self.start_up_list = data / "RuntimeInitializeOnLoads.json"
        self.assembly_list = data / "ScriptingAssemblies.json"
        self.plugin_folder = data / "Dwellsim"  # Holds gRPC and the backup.
        self.backup = self.plugin_folder / "Backup"


def find_build(path: Path) -> Build:
    """From the build's folder, its executable or its data folder."""
    path = path.expanduser().absolute()
    if not path.exists():
        raise InputError("does not exist", path)
    if path.is_file():
        found = list(filter(Path.is_dir, [Path(f"{str(path).removesuffix('.x86_64')}_Data")]))
    else:
        found = [path] if path.name.endswith("_Data") else sorted(path.glob("*_Data"))
    if not found:
        raise InputError("is not an unpacked Linux build of VirtualHome: no NAME_Data folder", path)
    if len(found) > 1:
        raise InputError("holds several builds; give the executable of one", path)
    return Build(found[0])


def find_executable(settings: EngineSettings) -> Path | None:
    if (path := settings.build) is None:
        return None
    # A script that starts a build, perhaps under xvfb-run.
    if path.suffix == ".sh" and path.expanduser().is_file():
        return path.expanduser().absolute()
    build = find_build(path)
    if settings.engine == "unity" and not build.plugin_folder.is_dir():
        raise InputError(f"lacks the plugin; run `dwellsim plugin install {path}`", path)
    return build.executable
