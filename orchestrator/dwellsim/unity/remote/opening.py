"""From settings to a running simulator."""

from collections.abc import Sequence
from pathlib import Path

from dwellsim._base.errors import InputError
from dwellsim.unity.protocol.address import DEFAULT_ADDRESS
from dwellsim.unity.remote.builds import find_build
from dwellsim.unity.remote.channel import Channel
from dwellsim.unity.remote.engine import RemoteEngine
from dwellsim.unity.remote.grpc_link import GrpcLink
from dwellsim.unity.remote.http_link import STOCK_ADDRESS, HttpLink
from dwellsim.unity.remote.link import Link
from dwellsim.unity.remote.scene import Scene
from dwellsim.unity.settings import EngineSettings


def open_remote_engine(settings: EngineSettings, scene: int, bones: Sequence[str]) -> RemoteEngine:
    channel = Channel(open_link, settings)
    try:
        return RemoteEngine(Scene(channel, scene), f"virtualhome:{scene}", bones)
    except BaseException:
        channel.close()
        raise


def open_link(settings: EngineSettings) -> Link:
    executable = find_executable(settings)
    if settings.engine == "virtualhome":
        return HttpLink(executable, settings.address or STOCK_ADDRESS, settings.start_timeout)
    address = "127.0.0.1:0" if executable else settings.address or DEFAULT_ADDRESS
    return GrpcLink(executable, address, settings.start_timeout)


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
