import json

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from tests.simulation.farm.helpers import ROOT, assert_same, manifest

from dwellsim import Dataset, InputError
from dwellsim.cli import main
from dwellsim.simulation.farm.run import generate

PART = "part-00000002-00000.parquet"
DAMAGE = {
    "lost": lambda out: (out / "events" / PART).unlink(),
    "lost marker": lambda out: (out / "episodes" / PART).unlink(),
    "lost part": lambda out: [file.unlink() for file in out.glob(f"*/{PART}")],
    "cut": lambda out: (out / "steps" / PART).write_bytes(b"PAR1"),
    "cut marker": lambda out: (out / "episodes" / PART).write_bytes(b""),
    "fewer rows": lambda out: pq.write_table(
        pq.read_table(out / "events" / PART)[:9], out / "events" / PART
    ),
}


def invoke(*words):
    return CliRunner().invoke(main, list(map(str, words)))


@pytest.fixture
def out(small, tmp_path):
    generate(small, tmp_path / "out")
    return tmp_path / "out"


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_refused_and_generate_mends_it(out, small, undisturbed, damage):
    DAMAGE[damage](out)
    with pytest.raises(InputError, match=r"is damaged.*dwellsim generate"):
        Dataset(out)
    whole = Dataset(out, partial=True)
    assert whole.episodes == whole.table("events")["episode"].unique().tolist() == [0, 1, 4, 5]
    assert generate(small, out).days_made == 4
    assert_same(out, undisturbed)


@pytest.mark.parametrize("damage", ["lost", "lost marker", "lost part", "cut"])
def test_a_dataset_without_lists_of_files_is_checked_too(out, damage):
    for file in out.glob("episodes/*"):
        pq.write_table(pq.read_table(file).replace_schema_metadata(), file)
    earlier = {key: value for key, value in manifest(out).items() if key != "episodes"}
    (out / "manifest.json").write_text(json.dumps(earlier))
    assert len(Dataset(out).episodes) == 6
    DAMAGE[damage](out)
    with pytest.raises(InputError, match="is damaged"):
        Dataset(out)


@pytest.mark.parametrize(
    "command", ["export --format=csv --out=x", "sense --out=x", "replay --until=2024-01-02"]
)
def test_an_unfinished_run_is_read_only_by_choice(out, command, monkeypatch):
    monkeypatch.chdir(out.parent)
    (out / "manifest.json").write_text(json.dumps(manifest(out) | {"complete": False}))
    result = invoke(*command.split(), out)
    assert (result.exit_code, "is unfinished" in result.stderr) == (2, True)
    assert invoke(*command.split(), out, "--partial").exit_code == 0


def test_commands_keep_to_the_rule_for_outputs(undisturbed, tmp_path):
    (labels := tmp_path / "my.txt").write_text("Rest: sleep\n")
    (log := tmp_path / "log.csv").write_text("mine")
    export = ["export", undisturbed, "--format=csv", "--out"]
    assert "one of the inputs" in invoke(*export, labels, "--labels", labels, "--force").stderr
    assert "inside the input" in invoke(*export, undisturbed / "x.csv").stderr
    assert "already exists" in invoke(*export, log).stderr
    assert (labels.read_text(), log.read_text()) == ("Rest: sleep\n", "mine")
    assert [invoke(*export, log, *flags).exit_code for flags in (["--force"], [])] == [0, 0]
    model = ROOT / "tests/data/model-1.npz"
    assert "inside the input" in invoke("apply", model, tmp_path, "--out", log).stderr


@pytest.mark.parametrize("words", ["generate --home a --home=b", "imu synthesize --out a --out b"])
def test_a_repeated_flag_is_refused(words):
    result = invoke(*words.split())
    assert (result.exit_code, "is given more than once" in result.stderr) == (2, True)
