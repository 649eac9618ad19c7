"""The parts of a Linux build of VirtualHome."""

from dataclasses import dataclass
from pathlib import Path

from dwellsim._base.errors import InputError


@dataclass(frozen=True)
class Build:
    data: Path  # The folder NAME_Data.

    @property
    def executable(self) -> Path:
        name = self.data.name.removesuffix("_Data")
        usual = self.data.with_name(f"{name}.x86_64")
        return (
            usual
            if usual.exists() or not self.data.with_name(name).is_file()
            else usual.with_name(name)
        )

    @property
    def managed(self) -> Path:
        return self.data / "Managed"

    @property
    def game_assembly(self) -> Path:
        return self.managed / "Assembly-CSharp.dll"

    @property
    def start_up_list(self) -> Path:
        """Only players from Unity 2020 on have it."""
        return self.data / "RuntimeInitializeOnLoads.json"

    @property
    def assembly_list(self) -> Path:
        return self.data / "ScriptingAssemblies.json"

    @property
    def plugin_folder(self) -> Path:
        """Holds gRPC and the backup."""
        return self.data / "Dwellsim"

    @property
    def backup(self) -> Path:
        return self.plugin_folder / "Backup"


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
