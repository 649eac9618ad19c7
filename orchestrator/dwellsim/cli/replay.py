import sys
from pathlib import Path
from typing import Any

import click

import dwellsim
from dwellsim._base.errors import needs_extra
from dwellsim.cli._options import TIME, partial_option


@click.command("replay")
@click.argument("dataset", metavar="DIR", type=Path)
@click.option("--episode", "episodes", type=int, multiple=True, help="[default: each in turn]")
@click.option("--speed", type=float, help="1 is real time.  [default: no waiting]")
@click.option("--from", "start", type=TIME, metavar="TIME", help="Such as '2024-01-03 07:00'.")
@click.option("--until", "end", type=TIME, metavar="TIME")
@click.option("--truth", is_flag=True, help="Add each event's cause, resident and activity.")
@click.option("--mqtt", metavar="HOST[:PORT]", help="Or mqtt[s]://USER@HOST. Publish there.")
@click.option("--topic", default="dwellsim", help="Events go to TOPIC/episode/sensor.")
@partial_option("dataset")
def command(dataset: Path, mqtt: str | None, topic: str, **options: Any) -> None:
    """Play a dataset's events as JSON lines, or to an MQTT broker."""
    from dwellsim.dataset.playback import Lines, Playback

    playback = Playback(dwellsim.Dataset.of(dataset), **options)
    if mqtt is None:
        count = playback.play(Lines(sys.stdout))
    else:
        with needs_extra("mqtt"):
            from dwellsim.dataset.mqtt import Broker
        with Broker(mqtt, topic) as broker:
            count = playback.play(broker)
    click.echo(f"Played {count:,} events", err=True)
