import json
import queue
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from dwellsim import DwellsimError
from dwellsim.dataset.mqtt import PASSWORD_VARIABLE, Broker
from dwellsim.dataset.playback import Playback

MOSQUITTO = Path(__file__).parents[2] / ".tools" / "mosquitto"
ONE_DAY = ("--episode", 1, "--from", "2024-01-03", "--until", "2024-01-04")


def test_lines_hold_every_event_and_the_truth_only_if_asked(eventful, cli):
    events = eventful.table("events").drop(columns="step")
    lines = cli("replay", eventful.folder, "--truth").stdout.splitlines()
    played = pd.DataFrame(map(json.loads, lines)).astype(events.dtypes)
    assert played.equals(events)
    day = [
        json.loads(line) for line in cli("replay", eventful.folder, *ONE_DAY).stdout.splitlines()
    ]
    assert len(day) == len(events.query("episode == 1 and '2024-01-03' <= time < '2024-01-04'"))
    assert list(day[0]) == ["episode", "time", "sensor", "kind", "room", "value"]


class SlowSink:
    """It keeps a clock of its own, on which sending takes a while."""

    def __init__(self):
        self.now, self.sent = 50.0, []

    def send(self, messages):
        self.sent += [self.now] * len(messages.texts)
        self.now += 0.01

    def wait(self, seconds):
        self.now += seconds + 1e-9


def test_events_go_when_they_are_due_and_lag_does_not_build_up(eventful):
    sink, times = SlowSink(), eventful.table("events", 0)["time"]
    for messages in Playback(eventful, [0], speed=60).due(sink.wait, lambda: sink.now):
        sink.send(messages)
    assert len(sink.sent) == len(times)
    lateness = pd.Series(sink.sent) - 50 - (times - times[0]).dt.total_seconds() / 60
    assert lateness.between(-1e-6, 0.0101).all()


@contextmanager
def mosquitto(folder, *settings):
    if not (MOSQUITTO / ".installed").exists():
        pytest.skip("needs Mosquitto, which `make test` installs")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # As root it would otherwise become a user who cannot read the test's files.
    lines = [f"listener {port} 127.0.0.1", "user root", "max_queued_messages 100000", *settings]
    (folder / "broker.conf").write_text("\n".join(lines) + "\n")
    command = [MOSQUITTO / "sbin" / "mosquitto", "-c", folder / "broker.conf"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield port, process
        finally:
            process.kill()


def test_a_subscriber_gets_every_event_in_order(eventful, cli, tmp_path):
    inbox, client = queue.Queue(), Client(CallbackAPIVersion.VERSION2)
    client.on_subscribe = lambda *_: inbox.put("subscribed")
    client.on_message = lambda _client, _data, message: inbox.put(message)
    with mosquitto(tmp_path, "allow_anonymous true", "max_inflight_messages 5") as (port, _):
        client.connect("127.0.0.1", port)
        client.subscribe("flat/+/+", qos=1)
        client.loop_start()
        assert inbox.get(timeout=120) == "subscribed"
        cli("replay", eventful.folder, *ONE_DAY, "--mqtt", f"127.0.0.1:{port}", "--topic", "flat")
        lines = cli("replay", eventful.folder, *ONE_DAY).stdout.splitlines()
        messages = [inbox.get(timeout=120) for _ in lines]
        client.disconnect()
        client.loop_stop()
    assert len(lines) > 100 and [message.payload.decode() for message in messages] == lines
    assert "flat/1/a%2Fb %231 %2B %22%C3%A9%22" in {message.topic for message in messages}


def test_a_broker_that_refuses_is_an_error(eventful, cli, tmp_path, monkeypatch):
    (tmp_path / "users").write_text("ada:sesame\n")
    (tmp_path / "rights").write_text("user ada\ntopic write dwellsim/#\n")
    settings = [f"password_file {tmp_path / 'users'}", f"acl_file {tmp_path / 'rights'}"]
    if (MOSQUITTO / ".installed").exists():
        subprocess.run([MOSQUITTO / "bin/mosquitto_passwd", "-U", tmp_path / "users"], check=True)
    with mosquitto(tmp_path, *settings) as (port, _):
        replay = ("replay", eventful.folder, *ONE_DAY, "--mqtt", f"mqtt://ada@127.0.0.1:{port}")
        monkeypatch.setenv(PASSWORD_VARIABLE, "guess")
        assert "refused the connection" in cli(*replay, exit_code=1).stderr
        monkeypatch.setenv(PASSWORD_VARIABLE, "sesame")
        assert "Played" in cli(*replay).stderr
        assert "refused a message" in cli(*replay, "--topic", "other", exit_code=1).stderr


def test_a_date_is_its_midnight_and_a_time_with_a_zone_is_refused(eventful):
    assert next(eventful.replay(start=date(2024, 1, 3))) == next(
        eventful.replay(start="2024-01-03")
    )
    with pytest.raises(DwellsimError, match="time zone"):
        eventful.replay(start="2024-01-03T07:00Z")


def test_a_broker_that_goes_away_is_an_error(eventful, tmp_path):
    with mosquitto(tmp_path, "allow_anonymous true") as (port, process):
        broker = Broker(f"127.0.0.1:{port}")
        process.kill()
        process.wait()
        with pytest.raises(DwellsimError, match="closed the connection"), broker:
            list(map(broker.send, Playback(eventful).due(broker.wait)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--speed", "0"], "above 0"),
        (["--episode", "0", "--episode", "7"], "has no episode 7"),
        (["--mqtt", "mqtt://ada:sesame@broker.invalid"], PASSWORD_VARIABLE),
        (["--mqtt", "http://broker.invalid"], "--mqtt takes"),
        (["--mqtt", "broker.invalid", "--topic", "a/#"], "no + or #"),
    ],
)
def test_bad_options_are_refused_before_anything_is_sent(eventful, cli, arguments, message):
    result = cli("replay", eventful.folder, *arguments, exit_code=2)
    assert message in result.stderr and "sesame" not in result.stderr and not result.stdout


def test_replay_from_python_gives_the_commands_messages(cli, eventful):
    lines = cli("replay", eventful.folder, "--episode=0", "--until=2024-01-01 12:00").stdout
    played = list(eventful.replay([0], end="2024-01-01 12:00"))
    assert played == [json.loads(line) for line in lines.splitlines()] != []
