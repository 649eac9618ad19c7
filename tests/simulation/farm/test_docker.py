"""What can be checked without building. `make check-images` builds and runs the images."""

import json
import subprocess
import sys
from pathlib import Path

from tests.simulation.farm.helpers import ROOT


def compose(farm_tools, **environment):
    command = [farm_tools / "docker-compose", "-f", ROOT / "docker/compose.yaml", "--profile=*"]
    return subprocess.run(
        [*command, "config", "--format=json"], env=environment, capture_output=True, text=True
    )


def test_the_dockerfile_passes_hadolint():
    hadolint = Path(sys.executable).with_name("hadolint")
    done = subprocess.run([hadolint, ROOT / "docker/Dockerfile"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_cluster_scales_and_publishes_nothing(farm_tools):
    services = json.loads(compose(farm_tools, RAY_AUTH_TOKEN="secret").stdout)["services"]
    assert services.keys() == {"head", "worker", "generate"}
    for service in services.values():
        assert not service.keys() & {"ports", "network_mode", "container_name"}
        assert service["environment"]["RAY_AUTH_MODE"] == "token"
    assert all(services[name]["healthcheck"]["test"] for name in ("head", "worker"))


def test_the_cluster_does_not_start_without_a_token(farm_tools):
    done = compose(farm_tools)
    assert done.returncode
    assert "RAY_AUTH_TOKEN" in done.stderr
