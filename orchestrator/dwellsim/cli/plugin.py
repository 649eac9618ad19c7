from pathlib import Path

import click

import dwellsim
from dwellsim._base.errors import DwellsimError
from dwellsim.cli._options import writes

_build = click.argument("folder", metavar="BUILD_DIR", type=Path)


@click.group("plugin")
def command() -> None:
    """Add the Unity plugin to VirtualHome, check it, or remove it."""


@command.command()
@_build
def install(folder: Path) -> None:
    """Add the plugin to a Linux build, or the package to a Unity project."""
    from dwellsim.unity.plugin.install import package_folder

    added = dwellsim.install_plugin(folder)
    if package_folder(folder):
        click.echo(f"Added {added}. In Unity, open Window > dwellsim > Episode.")
    else:
        click.echo(f"Installed. Try it with: dwellsim conformance --engine unity --build {folder}")


@command.command()
@_build
def uninstall(folder: Path) -> None:
    """Remove the plugin and put the backed-up files back."""
    dwellsim.uninstall_plugin(folder)
    click.echo(f"{folder} is without the plugin.")


@command.command()
@_build
def doctor(folder: Path) -> None:
    """Name what a build lacks for the plugin to run."""
    if found := dwellsim.check_plugin(folder):
        raise DwellsimError("\n- ".join(["the plugin cannot run in this build:", *found]))
    click.echo("The plugin is installed, and the build has all that it needs.")


@command.command()
@click.argument("dataset", type=Path)
@click.option("--episode", "number", default=0, show_default=True)
@click.option("--day", default=1, show_default=True)
@click.option("--out", required=True, type=Path)
@writes("out")
def episode(dataset: Path, number: int, day: int, out: Path) -> None:
    """Write one day of DATASET as the editor window reads it. The window runs this itself."""
    from dwellsim._base.files import write_file
    from dwellsim.unity.plugin.episode import episode_message

    write_file(out, episode_message(dwellsim.Dataset(dataset), number, day).SerializeToString())
