import json
import shlex
import shutil
import subprocess
import sys
from itertools import count

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from tests.simulation.farm.helpers import (
    ROOT,
    SMALL,
    SMALL_FLAGS,
    assert_same,
    episodes_in,
    manifest,
    snapshot,
    stop_after,
)

from dwellsim._base.errors import DwellsimError, InputError
from dwellsim.cli import main
from dwellsim.dataset.location import Location
from dwellsim.dataset.store import Store
from dwellsim.simulation.config import load_config
from dwellsim.simulation.episode import CHUNK_DAYS, EpisodeRun
from dwellsim.simulation.farm import dispatch, plan, progress, run, work
from dwellsim.simulation.farm.dispatch import Tally
from dwellsim.simulation.farm.run import generate


def invoke(*flags):
    return CliRunner().invoke(main, ["generate", *map(str, flags)])


def break_episodes(monkeypatch, is_broken):
    def start(scenario, number):
        if is_broken(number):
            raise ZeroDivisionError("planted")
        return EpisodeRun(scenario, number)

    monkeypatch.setattr(work, "EpisodeRun", start)


def test_the_same_command_leaves_a_finished_dataset_alone(undisturbed):
    before = snapshot(undisturbed)
    result = invoke(*SMALL_FLAGS, "--out", undisturbed)
    assert (result.exit_code, snapshot(undisturbed)) == (0, before)
    assert "complete already" in result.stdout


def test_another_config_is_refused_with_the_difference(undisturbed):
    before = snapshot(undisturbed)
    result = invoke(
        "--homes=6", "--seed=5", "--days", 3, "--motion", "radius", "--out", undisturbed
    )
    assert (result.exit_code, snapshot(undisturbed)) == (2, before)
    assert "days: 2 there, 3 here" in result.stderr
    assert "motion: pir there, radius here" in result.stderr


@pytest.mark.parametrize("key", ["package_version", "generator"])
def test_another_version_is_refused(undisturbed, small, tmp_path, key):
    out = shutil.copytree(undisturbed, tmp_path / "out")
    (out / "manifest.json").write_text(json.dumps(manifest(out) | {key: "old", "complete": False}))
    with pytest.raises(InputError, match=f"{key}: old there"):
        generate(small, out)


def test_a_home_file_counts_by_its_contents_and_a_persona_by_what_is_set(tmp_path):
    first, second = (shutil.copy(ROOT / "configs/homes/flat.yaml", tmp_path / n) for n in "ab")
    keys = {"days": 1, "residents": [{}]}
    generate(load_config(home=first, **keys), tmp_path / "out")
    assert generate(load_config(home=second, **keys), tmp_path / "out").days_made == 0
    with pytest.raises(InputError, match=r"residents\.0\.age: unset there, 40 here"):
        generate(load_config(home=first, days=1, residents=[{"age": 40}]), tmp_path / "out")
    first.write_text(first.read_text() + "\n# Edited\n")
    with pytest.raises(InputError, match="home: a file with digest"):
        generate(load_config(home=first, **keys), tmp_path / "out")


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_a_folder_of_other_things_is_refused(small, tmp_path, name):
    (tmp_path / name).write_text("mine")
    before = snapshot(tmp_path)
    for out in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match=r"choose another --out|not a dwellsim manifest"):
            generate(small, out)
    assert snapshot(tmp_path) == before


def test_a_second_run_is_refused_while_the_first_lives(small, undisturbed, tmp_path):
    refusals = []

    def intrude(tally):
        with pytest.raises(InputError, match="being written by another run") as refusal:
            generate(small, tmp_path)
        refusals.append(refusal)

    generate(small, tmp_path, report=intrude)
    assert refusals
    assert_same(tmp_path, undisturbed)


def test_a_run_cut_off_at_any_write_resumes_to_the_same_rows(monkeypatch, tmp_path):
    """Each episode is two parts, so the cut also falls between and inside those."""
    monkeypatch.setattr("dwellsim.simulation.episode.CHUNK_DAYS", 1)
    config = load_config(days=2, home=ROOT / "configs/homes/flat.yaml")
    generate(config, tmp_path / "whole")
    monkeypatch.setattr(plan, "_MOST_PART_DAYS", 1)

    class Killed(BaseException):
        pass

    def mortal(operation, ticks, last):
        def operate(*arguments):
            if next(ticks) >= last:
                raise Killed
            operation(*arguments)

        return operate

    for last in count():
        out, ticks = tmp_path / str(last), count()
        with monkeypatch.context() as patch:
            for name in ("write", "move", "remove"):
                patch.setattr(Location, name, mortal(getattr(Location, name), ticks, last))
            try:
                generate(config, out)
                break
            except Killed:
                pass
        if episodes_in(out):
            assert len(list(out.glob("[!.]*/*"))) > len(list(tmp_path.glob("whole/*/*")))
        if (out / "manifest.json").exists() and manifest(out)["complete"]:
            shutil.rmtree(out / ".dwellsim")  # Only the empty lock file was left to remove.
        generate(config, out)
        assert_same(out, tmp_path / "whole")
    assert last > 15


def test_a_long_episode_goes_on_from_its_last_part(monkeypatch, tmp_path):
    config = load_config(days=2 * CHUNK_DAYS + 3, residents=2)
    generate(config, tmp_path / "whole")
    monkeypatch.setattr(plan, "_MOST_PART_DAYS", CHUNK_DAYS)
    with pytest.raises(KeyboardInterrupt):
        generate(config, tmp_path / "out", report=stop_after(CHUNK_DAYS))
    assert episodes_in(tmp_path / "out", "events") == []
    tally = generate(config, tmp_path / "out")
    assert (tally.days_found, tally.days_made) == (CHUNK_DAYS, CHUNK_DAYS + 3)
    assert_same(tmp_path / "out", tmp_path / "whole")


def test_a_failing_episode_is_reported_and_the_rest_finish(
    small, undisturbed, monkeypatch, tmp_path
):
    flags = [*SMALL_FLAGS, "--out", str(tmp_path / "my data")]
    monkeypatch.setattr(sys, "argv", ["dwellsim", "generate", *flags])
    with monkeypatch.context() as patch:
        break_episodes(patch, lambda number: number == 3)
        result = invoke(*flags)
        assert result.exit_code == 3
        assert "episode 3: ZeroDivisionError: planted" in result.stderr
        assert episodes_in(tmp_path / "my data", "events") == [0, 1, 2, 4, 5]
        assert not manifest(tmp_path / "my data")["complete"]
        again = invoke(*shlex.split(result.stderr.splitlines()[-1])[2:])
        assert again.exit_code == 3
        assert 'raise ZeroDivisionError("planted")' in again.stderr
    assert generate(small, tmp_path / "my data").days_made == SMALL["days"]
    assert_same(tmp_path / "my data", undisturbed)


def test_an_episode_that_fails_now_and_then_is_tried_again(
    small, undisturbed, monkeypatch, tmp_path
):
    tries = count()
    break_episodes(monkeypatch, lambda number: number == 2 and next(tries) < 2)
    generate(small, tmp_path)
    assert_same(tmp_path, undisturbed)


def test_one_episode_can_be_made_alone(small, undisturbed, tmp_path):
    assert "2 more of 12 days" in invoke(*SMALL_FLAGS, "--episode", 3, "--out", tmp_path).stdout
    assert episodes_in(tmp_path) == [3]
    generate(small, tmp_path)
    assert_same(tmp_path, undisturbed)


def test_a_run_in_which_nothing_works_gives_up(monkeypatch, tmp_path):
    break_episodes(monkeypatch, lambda number: True)
    with pytest.raises(run.EpisodesFailed) as error:
        generate(load_config(homes=100_000), tmp_path, workers=1)
    assert len(error.value.failures) == dispatch.GIVE_UP_AFTER


def test_bad_settings_exit_with_2_and_leave_the_folder_free(tmp_path):
    config = load_config(homes=2, sensors=[{"kind": "motion", "room": "ballroom"}])
    with pytest.raises(InputError, match="ballroom"):
        generate(config, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_worker_that_cannot_see_the_folder_or_has_other_code_says_so(
    small, monkeypatch, tmp_path
):
    with monkeypatch.context() as patch:
        patch.setattr(Store, "write_manifest", lambda *arguments, complete: None)
        with pytest.raises(DwellsimError, match="a worker cannot see"):
            generate(small, tmp_path)
    monkeypatch.setattr(work, "generator_version", lambda: "other")
    with pytest.raises(DwellsimError, match="install the same dwellsim"):
        generate(small, tmp_path)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--workers", 0], "workers: should be from 1"),
        (["--episode", 1], "episode: should be from 0 to 0"),
        (["--ray", "local"], "HOST:PORT"),
        (["--engine", "unity", "--workers", 2], "need --build"),
        (["--engine", "unity", "--build", "nowhere.sh", "--homes", 30], "does not exist"),
        (["--out", "gs://bucket/x"], "give a folder"),
        (["--out", "s3://key:hunter2@bucket/x"], "AWS_ACCESS_KEY_ID"),
    ],
)
def test_bad_flags(tmp_path, flags, cause):
    result = invoke(*([] if "--out" in flags else ["--out", tmp_path]), *flags)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr
    assert "hunter2" not in result.output
    assert "Episode" not in result.output


@pytest.mark.parametrize(
    ("keys", "workers"),
    [
        ({"homes": 22, "days": 12}, 1),
        ({"days": 36_000}, 1),
        ({"homes": 1000, "days": 30}, 8),
        ({"homes": 3, "engine": "unity", "build": "build"}, 3),
    ],
)
def test_cores_are_used_when_they_gain(monkeypatch, keys, workers):
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    whole = plan.Plan(load_config(**keys))
    tally = Tally(whole.episodes, whole.days)
    pool = run._open_pool(whole, list(whole.parts(set(), {})), tally, None, None)
    assert (pool.room(), isinstance(pool, run.ThisProcess)) == (workers, workers == 1)


@given(st.integers(1, 300), st.integers(1, 4000), st.sets(st.integers(0, 299)))
def test_parts_cover_what_is_missing_once_and_in_order(homes, days, whole):
    parts = list(plan.Plan(load_config(homes=homes, days=days)).parts(whole, {}))
    assert [n for part in parts for n in part.episodes] == sorted(set(range(homes)) - whole)
    assert all(len(p.episodes) == 1 or len(p.episodes) * days <= 960 for p in parts)


def test_the_status_counts_the_rate_from_this_run_only():
    tally = Tally(10, 5000, days_found=1000, days_made=1000, days_lost=500, failures={4: None})
    assert progress.status(tally, 20) == "2,000 of 5,000 days, 50 days/s, 00:50 left, 1 failed"


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log(monkeypatch, capsys, terminal):
    monkeypatch.setattr(progress, "LINE_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    shown = progress.Progress()
    for days in (0, 25):
        shown.show(Tally(1, 100, days_made=days))
    shown.close()
    text = capsys.readouterr().err
    assert "25 of 100 days" in text
    assert ("\r" in text, "25%|" in text, text.count("\n")) == (
        terminal,
        terminal,
        2 * (not terminal),
    )


def test_a_simulator_episode_resumes_in_another_build(mono, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(plan, "_REMOTE_PART_DAYS", 1)
    build = shutil.copytree(ROOT / ".tools/unity/standin", tmp_path / "build")
    config = load_config(engine="unity", build=build, days=2)
    generate(config, tmp_path / "undisturbed")
    with pytest.raises(KeyboardInterrupt):
        generate(config, tmp_path / "out", report=stop_after(1))
    config = config.model_copy(update={"build": build.rename(tmp_path / "moved")})
    assert generate(config, tmp_path / "out").days_made == 1
    assert not caplog.text
    assert_same(tmp_path / "out", tmp_path / "undisturbed")


def test_the_generator_digest_covers_every_module_that_a_run_imports(tmp_path):
    script = (
        "import sys, dwellsim\n"
        "from dwellsim.simulation.farm.manifest import sources_of_rows\n"
        "dwellsim.generate(sys.argv[1], days=1)\n"
        "used = [m.__file__ for n, m in list(sys.modules.items()) if n.startswith('dwellsim.')]\n"
        "print(len(used) > 50, sorted({*used} - {*map(str, sources_of_rows())}))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]).split() == [
        b"True",
        b"[]",
    ]
