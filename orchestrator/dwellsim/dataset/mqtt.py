"""Publishing to an MQTT 5 broker, with every message acknowledged."""

import os
import time
from collections.abc import Callable
from functools import cache
from typing import Any, Self
from urllib.parse import quote, unquote, urlsplit

from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.dataset.playback import Messages

PASSWORD_VARIABLE = "DWELLSIM_MQTT_PASSWORD"

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_TIMEOUT = 30.0  # Seconds for the broker to answer.
_MOST_UNANSWERED = 20  # Mosquitto's default limit, or the broker's if it states a lower one.


class Broker:
    """Use it in a `with` block, whose end waits for the last acknowledgements."""

    def __init__(self, address: str, topic: str = "dwellsim") -> None:
        if not 0 < len(topic) <= 1000 or {*"+#"} & {*topic} or not topic.isprintable():
            raise InputError("--topic takes 1 to 1,000 printable characters, and no + or #")
        scheme, host, port, user = _parts(address)
        self._name, self._topic = f"the broker at {host}:{port}", topic.rstrip("/")
        self._unanswered, self._most_unanswered = 0, _MOST_UNANSWERED
        self._refusal: str | None = None
        self._client = client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
        client.on_connect, client.on_publish = self._on_connect, self._on_publish
        if user:
            client.username_pw_set(user, os.environ.get(PASSWORD_VARIABLE))
        if scheme == "mqtts":
            client.tls_set()
        try:
            client.connect(host, port)
        except (OSError, ValueError) as error:
            raise DwellsimError(f"cannot reach {self._name}: {error}") from None
        self._until(client.is_connected)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            self._until(lambda: self._unanswered == 0)
        self._client.disconnect()

    def send(self, messages: Messages) -> int:
        for sensor, text in zip(messages.sensors, messages.texts, strict=True):
            self._until(lambda: self._unanswered < self._most_unanswered)
            self._unanswered += 1
            self._client.publish(f"{self._topic}/{messages.episode}/{_level(sensor)}", text, qos=1)
        return len(messages.texts)

    def wait(self, seconds: float) -> None:
        """It may return early. Paho must run now and then to keep the connection alive."""
        self._serve(min(seconds, 1.0))

    def _until(self, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _TIMEOUT
        while not is_done():
            if time.monotonic() > deadline:
                raise DwellsimError(f"{self._name} has not answered for {_TIMEOUT:.0f} s")
            self._serve(1.0)

    def _serve(self, seconds: float) -> None:
        failure = self._client.loop(seconds)
        if self._refusal:
            raise DwellsimError(f"{self._name} refused {self._refusal}")
        if failure:
            raise DwellsimError(f"{self._name} closed the connection")

    def _on_connect(self, _c: Client, _d: Any, _f: Any, reason: ReasonCode, limits: Any) -> None:
        if reason.is_failure:
            self._refusal = f"the connection: {reason}"
        self._most_unanswered = min(_MOST_UNANSWERED, getattr(limits, "ReceiveMaximum", 1 << 16))

    def _on_publish(self, _c: Client, _d: Any, _id: int, reason: ReasonCode, _p: Any) -> None:
        self._unanswered -= 1
        if reason.is_failure:
            self._refusal = f"a message: {reason}"


def _parts(address: str) -> tuple[str, str, int, str]:
    """No error repeats the address, in case it holds a password."""
    wrong = InputError("--mqtt takes HOST, HOST:PORT or mqtt[s]://[USER@]HOST[:PORT]")
    try:
        url = urlsplit(address if "://" in address else f"mqtt://{address}")
        if url.scheme not in _PORTS or not url.hostname or url.path.strip("/") or url.query:
            raise wrong
        if url.password is not None:
            raise InputError(f"give the password in {PASSWORD_VARIABLE}, not on the command line")
        return url.scheme, url.hostname, url.port or _PORTS[url.scheme], unquote(url.username or "")
    except ValueError:
        raise wrong from None


@cache
def _level(name: str) -> str:
    """A name as one level of a topic, in which / + and # would mean something else."""
    return quote(name, safe=" ")
