"""Where the orchestrator and a simulator meet, and who may join."""

import ipaddress
import os
import re

from dwellsim._base.errors import InputError

DEFAULT_ADDRESS = "127.0.0.1:50151"
TOKEN_VARIABLE = "DWELLSIM_TOKEN"
SHORTEST_TOKEN = 16


def split(address: str) -> tuple[str, int]:
    match = re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\]):(\d{1,5})", address, re.ASCII)
    if not match or int(match[2]) > 65535:
        raise InputError(f"{address[:60]!r} is not HOST:PORT, such as {DEFAULT_ADDRESS}")
    return match[1], int(match[2])


def is_loopback(address: str) -> bool:
    host = split(address)[0]
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def token_for(address: str) -> str:
    """It comes from the environment alone, so that no manifest or process list shows it."""
    token = os.environ.get(TOKEN_VARIABLE, "")
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError(f"{TOKEN_VARIABLE} may hold only ASCII letters, digits and punctuation")
    if not is_loopback(address) and len(token) < SHORTEST_TOKEN:
        raise InputError(
            f"{address} is not a loopback address, so it needs a token: set {TOKEN_VARIABLE} to "
            f"the same {SHORTEST_TOKEN} or more characters for the orchestrator and the simulator"
        )
    return token
