from pathlib import Path
from typing import Any

import click

import dwellsim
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
    from dwellsim.dataset.playback import Playback

    opened, count = dwellsim.Dataset.of(dataset), 0
    if mqtt is not None:
        count = opened.publish(mqtt, topic, **options)
    else:
        for messages in Playback(opened, **options).due():
            print("\n".join(messages.texts), flush=True)
            count += len(messages.texts)
    click.echo(f"Played {count:,} events", err=True)
