"""The command line. Each public module here defines one `command`, named after the module.

A command parses, calls one function of the public API, and prints. That API is imported on first
use, and anything else inside a function, so that `--help` is quick.
"""

import inspect
from importlib import import_module
from typing import Any

import click

from dwellsim._base.errors import DwellsimError, InputError, unknown
from dwellsim._base.memory import collect_garbage_seldom
from dwellsim._base.version import __version__

# Every command, under the heading that --help gives it.
_BY_JOB = {
    "Make data": ("generate", "sense", "run", "ground", "imu"),
    "Look at data and pass it on": ("view", "export", "replay"),
    "Find out what happens in a real home": ("check", "recognize", "summarize"),
    "Train and evaluate models": ("twin", "compare", "evaluate", "apply", "pretrain"),
    "Plan and test a deployment": ("place", "score"),
    "Use VirtualHome and Unity": ("plugin", "conformance", "serve"),
}


class _Commands(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        collect_garbage_seldom()
        return super().__call__(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _BY_JOB.values() for name in names]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for job, names in _BY_JOB.items():
            rows = []
            for name in names:
                text = inspect.cleandoc(self.get_command(ctx, name).help or "")
                rows.append((name.ljust(width), text.partition("\n\n")[0]))
            with formatter.section(job):
                formatter.write_dl(rows)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self.list_commands(ctx):
            ctx.fail(unknown("command", cmd_name, self.list_commands(ctx)))
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(ctx, command, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DwellsimError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has gone.
        except OSError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(1)


def _refuse_repeats(parent: click.Context, command: click.Command, args: list[str]) -> None:
    """Click would keep the last of `--home a --home b`, and drop the other in silence."""
    context = click.Context(command, parent, resilient_parsing=True)
    _, rest, given = command.make_parser(context).parse_args(list(args))
    for option in given:
        if given.count(option) > 1 and not option.multiple:
            flags = " or ".join([*option.opts, *option.secondary_opts])
            raise InputError(f"{flags} is given more than once; give it once")
    if isinstance(command, click.Group) and rest and (inner := command.commands.get(rest[0])):
        _refuse_repeats(context, inner, rest[1:])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="dwellsim")
def main() -> None:
    """Make labelled smart-home sensor data from simulated residents."""
