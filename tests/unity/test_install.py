import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from dwellsim._base.errors import DwellsimError
from dwellsim.cli import main
from dwellsim.unity.plugin.payload import SOURCE
from dwellsim.unity.plugin.toolchain import compile_csharp
from dwellsim.unity.protocol import wire
from dwellsim.unity.remote.builds import find_build
from dwellsim.unity.remote.grpc_link import GrpcLink

GAME = "standin_Data/Managed/Assembly-CSharp.dll"


def plugin(*arguments):
    return CliRunner().invoke(main, ["plugin", *map(str, arguments)])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rename_member(assembly, name):
    assembly.write_bytes(assembly.read_bytes().replace(name + b"\0", name[:-1] + b"X\0"))


def loads_a_scene(folder):
    with closing(GrpcLink(find_build(folder).executable, "127.0.0.1:0", 120)) as link:
        link.connect()
        request = wire.Request(deadline_ms=120_000, load_scene=wire.LoadScene(frame_rate=30))
        return len(link.exchange(request).graph.nodes) > 0


@pytest.fixture
def download(own_build):
    assert plugin("uninstall", own_build).exit_code == 0
    (own_build / "standin.x86_64").chmod(0o644)
    return own_build


@pytest.mark.parametrize("version", ["2.3", "2.2"])
def test_an_install_runs_and_can_be_undone(download, version, monkeypatch):
    monkeypatch.setenv("STANDIN_VERSION", version)
    if version == "2.2":  # Its player has no lists, so the game's assembly is patched.
        for path in download.glob("*_Data/*.json"):
            path.unlink()
    before = contents(download)
    assert "dwellsim plugin install" in plugin("doctor", download).output

    assert plugin("install", download).exit_code == 0
    once = contents(download)
    assert plugin("install", download / "standin.x86_64").exit_code == 0
    assert contents(download) == once
    assert (once[download / GAME] == before[download / GAME]) == (version == "2.3")
    assert plugin("doctor", download).exit_code == 0
    assert loads_a_scene(download)

    assert plugin("uninstall", download).exit_code == 0
    assert contents(download) == before


def test_a_fork_is_recognised_by_its_members(download):
    rename_member(download / GAME, b"RenderScript")
    (download / "standin_Data").rename(download / "X-VirtualHome.v1_Data")
    assert plugin("install", download).exit_code == 0


def test_a_build_without_a_member_is_left_alone(download):
    rename_member(download / GAME, b"commServer")
    before = contents(download)
    result = plugin("install", download)
    assert result.exit_code == 2
    assert "has no StoryGenerator.TestDriver.commServer" in result.output
    assert contents(download) == before


def test_the_running_plugin_names_a_missing_member_too(own_build):
    rename_member(own_build / GAME, b"intParams")
    with pytest.raises(DwellsimError, match=r"lacks .*NetworkRequest\.intParams"):
        loads_a_scene(own_build)


@pytest.mark.parametrize(
    ("lost", "named"),
    [
        ("Managed/Dwellsim.Protobuf.dll", "Dwellsim.Protobuf.dll is missing"),
        ("Managed/UnityEngine.AnimationModule.dll", "has no UnityEngine.Animator.GetBoneTransform"),
        ("Managed/Assembly-CSharp.dll", "not IL2CPP"),
        ("Dwellsim/libabsl_base.so.2301.0.0", "libabsl_base.so.2301.0.0 => not found"),
    ],
)
def test_the_doctor_names_what_is_missing(own_build, lost, named):
    (own_build / "standin_Data" / lost).unlink()
    result = plugin("doctor", own_build)
    assert (result.exit_code, named in result.output) == (1, True)


@pytest.mark.parametrize("damaged", [GAME, "standin_Data/ScriptingAssemblies.json"])
def test_a_damaged_download_is_named(download, damaged):
    (download / damaged).write_bytes((download / damaged).read_bytes()[:20])
    before = contents(download)
    result = plugin("install", download)
    assert (result.exit_code, damaged in result.output) == (2, True)
    assert contents(download) == before


def test_uninstall_keeps_a_file_that_was_replaced_since(own_build):
    newer = own_build / "standin_Data/ScriptingAssemblies.json"
    newer.write_text('{"names": ["New.dll"], "types": [16]}')
    assert plugin("uninstall", own_build).exit_code == 0
    assert json.loads(newer.read_text())["names"] == ["New.dll"]


def test_a_build_of_a_project_that_has_the_package_gets_grpc(own_build):
    whole = contents(own_build)
    shutil.rmtree(own_build / "standin_Data/Dwellsim")  # Unity builds without Native~.
    assert "dwellsim plugin install" in plugin("doctor", own_build).output
    assert plugin("install", own_build).exit_code == 0
    assert plugin("doctor", own_build).exit_code == 0
    assert loads_a_scene(own_build)
    assert "build it again" in plugin("uninstall", own_build).output
    assert contents(own_build) == {p: v for p, v in whole.items() if p.parent.name != "Backup"}


def test_a_folder_that_is_no_build_is_refused(tmp_path):
    result = plugin("install", tmp_path)
    assert (result.exit_code, "no NAME_Data folder" in result.output) == (2, True)


def test_a_unity_project_gets_the_package(tools, tmp_path):
    (tmp_path / "Assets").mkdir()
    (tmp_path / "ProjectSettings").mkdir()
    package = tmp_path / "Packages/com.dwellsim.plugin"
    package.mkdir(parents=True)
    for name in ("Stale.cs", "Runtime.meta"):
        (package / name).write_text("from an earlier install")
    assert plugin("install", tmp_path).exit_code == 0
    assert (package / "Runtime.meta").exists()
    # Unity compiles every script there, and 2019.4 does so against .NET 4.7.1.
    unity = tools.glob("payload/Tools/UnityEngine.*.dll")
    references = [package / "Runtime/Dwellsim.Protobuf.dll", *unity]
    scripts = [*package.rglob("*.cs"), SOURCE / "StandIn~/UnityEditor/UnityEditor.cs"]
    compile_csharp(tmp_path / "Package.dll", scripts, references)
    assert {path.name for path in package.iterdir()} >= {"Editor", "Native~", "package.json"}
    assert plugin("uninstall", tmp_path).exit_code == 0
    assert not package.exists()


def test_the_wheel_can_install_the_plugin(download, tmp_path):
    def python(*arguments, **environment):
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, env=os.environ | environment, text=True)

    checkout = Path(__file__).parents[2]
    python(
        "-m", "pip", "wheel", "-q", "--no-deps", "--no-build-isolation", "-w", tmp_path, checkout
    )
    site = tmp_path / "site"
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    where = "from dwellsim.unity.plugin.payload import SOURCE; print(SOURCE)"
    assert python("-c", where, PYTHONPATH=str(site)).startswith(str(site))
    python("-m", "dwellsim", "plugin", "install", download, PYTHONPATH=str(site))
    assert loads_a_scene(download)
