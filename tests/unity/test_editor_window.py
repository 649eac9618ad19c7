import os
import subprocess
import sys
from pathlib import Path

import dwellsim
from dwellsim.unity.plugin.install import install_package


def window(tools, *arguments):
    return [tools / "env/bin/mono", tools / "tests/Window.exe", *arguments]


def opened(tools, folder, seconds):
    command = Path(sys.executable).with_name("dwellsim")
    driver = window(tools, "open", command, folder, str(seconds))
    return subprocess.check_output(driver, text=True).splitlines()


def test_it_shows_a_moment_of_a_dataset(tools, tmp_path):
    dataset = dwellsim.generate(tmp_path / "two people", days=1, residents=2, motion="radius")
    events = dataset.table("events").query("kind == 'motion' and value == 'ON'")
    event = events.iloc[len(events) // 2]
    seconds = (event["time"] - event["time"].normalize()).total_seconds() + 0.1
    drawn = opened(tools, dataset.folder, seconds)
    assert {f"red {event['sensor']}", "range 5"} <= set(drawn)
    assert any(line.startswith("mark ") for line in drawn)
    assert sum(line.startswith("path to") for line in drawn) == 2
    assert any(line.startswith(f"label {event['resident']}: ") for line in drawn)
    listed = f"button day 1 {event['time']:%H:%M:%S}"
    assert any(line.startswith(listed) and event["sensor"] in line for line in drawn)


def test_it_says_why_a_folder_does_not_open(tools, tmp_path):
    assert any("not a dwellsim dataset" in line for line in opened(tools, tmp_path, 0))


def test_it_follows_a_live_run_and_play_mode_can_be_left(tools, standin, tmp_path, free_address):
    install_package(tmp_path / "Packages/com.dwellsim.plugin")
    address, data = free_address(), standin / "standin_Data"
    settings = {
        "DWELLSIM_ADDRESS": address,
        "MONO_PATH": str(data / "Managed"),
        "STANDIN_SCENES": str(data / "Scenes"),
    }
    with subprocess.Popen(
        window(tools, "play", f"-http-port={free_address().split(':')[1]}"),
        cwd=tmp_path,
        env=os.environ | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as editor:
        try:
            with dwellsim.Simulation(engine="unity", address=address) as sim:
                sim.do("walk", "fridge")
                # The stream is still open, so leaving play mode has to cancel it.
                drawn = editor.communicate(timeout=300)[0].splitlines()
        finally:
            editor.kill()
    assert editor.returncode == 0
    assert not any(line.startswith("Error") for line in drawn)
    assert f"label char0: <char0> [walk] <fridge> ({sim.home.find('fridge')[0].id})" in drawn
    (path,) = (line for line in drawn if line.startswith("path to"))
    assert abs(float(path.split()[-1]) - sim.resident().x) < 1e-4
