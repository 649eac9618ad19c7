import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.simulation.farm.helpers import episodes_in, manifest

from dwellsim._base.errors import InputError
from dwellsim.dataset import store
from dwellsim.dataset.store import DatasetWriter


def episode(number):
    return {name: pa.table({"episode": [number]}) for name in ("events", "steps", "episodes")}


def test_tables_are_written_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_EVENTS_IN_A_PART", 2)
    with DatasetWriter(tmp_path, {"days": 1}, 7) as writer:
        for number in range(25):
            writer.add(episode(number))
    assert episodes_in(tmp_path, "steps") == list(range(25))
    assert len(list(tmp_path.glob("events/*"))) == 13
    assert (manifest(tmp_path)["seed"], manifest(tmp_path)["complete"]) == (7, True)
    with pytest.raises(InputError, match="not empty"):
        DatasetWriter(tmp_path, {}, 7)


def test_a_part_lists_its_files_under_the_documented_key(tmp_path):
    with DatasetWriter(tmp_path, {}, 0) as writer:
        writer.add(episode(0))
    (file,) = tmp_path.glob("episodes/*")
    listed = json.loads(pq.read_metadata(file).metadata[b"dwellsim.files"])
    assert listed.keys() == {f"events/{file.name}", f"steps/{file.name}"}


@pytest.mark.parametrize("finished", [0, 2])
def test_an_error_leaves_nothing(tmp_path, monkeypatch, finished):
    monkeypatch.setattr(store, "_EVENTS_IN_A_PART", 2)
    with pytest.raises(KeyError), DatasetWriter(tmp_path, {}, 0) as writer:
        for number in range(finished + 1):
            writer.add(episode(number))
        raise KeyError
    assert not any(tmp_path.iterdir())


def test_a_killed_writer_does_not_block_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_EVENTS_IN_A_PART", 1)
    killed = DatasetWriter(tmp_path, {}, 0)
    for number in range(3):
        killed.add(episode(number))
    with pytest.raises(InputError, match="being written"):
        DatasetWriter(tmp_path, {}, 0)
    killed._store._lock.release()
    with DatasetWriter(tmp_path, {}, 0) as writer:
        writer.add(episode(0))
    assert episodes_in(tmp_path, "events") == [0]
