"""Scripts as people type them, and VirtualHome's real programs."""

import tarfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from dwellsim import InputError, Simulation, load_home
from dwellsim.engine.text import parse_script

CONFIGS = Path(__file__).parents[2] / "configs"
HOME = load_home(CONFIGS / "homes" / "flat.yaml")
TWO_DAYS = "{}; [walk] <bed> (7:00); {}; [walk] <sofa> (7:00)"


def read(text):
    script = parse_script(text.replace("; ", "\n"), HOME)
    fields = ["verb", "target", "onto", "start", "duration", "begins"]
    return script.steps[fields].tolist(), script.activities, script.ends


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("[walk] <bed> (19:00)", "[walk] <bed> (7 pm)"),
        ("[stay] (19:00 - 19:30)", "[stay] (7:00 - 7:30 pm)"),
        ("[stay] (11:00 - 13:00)", "[stay] (11:00 - 1:00 pm)"),
        ("[stay] (12:10 - 12:30)", "[stay] (12:10 - 12:30 pm)"),
        ("[walk] <sofa>; [walk] <tv>", "[walk] <couch>,; [walk] <Television>."),
        ("[grab] <milk>; [drop] <milk>", "[GRAB] <milk> (1.99) [0]; [RELEASE] <milk> (1.99) [1]"),
        (TWO_DAYS.format("Monday:", "Wednesday:"), TWO_DAYS.format("Day 1:", "Day 3:")),
        (TWO_DAYS.format("Monday:", "Tuesday:"), TWO_DAYS.format("Monday; ", "TUESDAY")),
    ],
)
def test_another_spelling_gives_the_same_steps(clean, typed):
    assert read(typed) == read(clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[walk] <bed> (7:00 - 8)", "line 1: unknown room '7:00 - 8'"),
        ("[put] <> <bed>", "line 1: .*no name between"),
        (TWO_DAYS.format("", "Tuesday:"), "line 3: .*need a day's heading too"),
        (TWO_DAYS.format("Monday:", "Day 2:"), "line 3: .*all weekdays or all numbers"),
        (TWO_DAYS.format("Day 2:", "Day 2:"), "line 3: day 2 cannot follow day 2"),
    ],
)
def test_what_could_mean_several_things_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_real_program_runs_or_names_its_line(shared_data):
    folder, ran = shared_data / "virtualhome", 0
    home = load_home(folder / "apartments" / "scene1.json.xz")
    with tarfile.open(folder / "kgrc" / "programs.tar.xz") as archive:
        for member in (m for m in archive if "/scene1/" in m.name and m.isfile()):
            text = archive.extractfile(member).read().decode()
            try:
                Simulation(home).run(text)
                ran += 1
            except InputError as error:
                assert text.split("\n")[error.line - 1].startswith("["), member.name
    assert ran >= 5


_SLIPS = [*"[]<>()|:-#.,\n 09", "pm", "Day 2:", "Friday", "<char1>", "[putobjback]", "outside"]


@settings(max_examples=300, phases=[Phase.generate])
@given(st.integers(0, 420), st.integers(0, 8), st.lists(st.sampled_from(_SLIPS), max_size=4))
def test_any_slip_of_the_keys_is_read_or_refused(at, lost, typed):
    text = (CONFIGS / "morning.txt").read_text()
    try:
        script = parse_script(text[:at] + "".join(typed) + text[at + lost :], HOME, "script.txt")
    except InputError as error:
        assert error.file and error.line
    else:
        assert 0 <= script.steps["start"].min() <= script.steps["start"].max() <= script.ends
