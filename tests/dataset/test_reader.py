import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dwellsim
from dwellsim import Dataset, InputError
from dwellsim._base.clock import DAY
from dwellsim.dataset import staging, storage
from dwellsim.recording.labels import load_label_set


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """Two homes, stored a day to a batch."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dwellsim.simulation.episode.CHUNK_DAYS", 1)
        patch.setattr(staging, "_ROW_GROUP_BYTES", 0)
        patch.setattr(storage, "_BATCH_ROWS", 1)
        made = dwellsim.generate(tmp_path_factory.mktemp("set"), homes=2, days=5, residents=2)
        assert all(len(list(made.batches(name, 1))) == 5 for name in ("positions", "steps"))
    return made


@given(st.integers(0, 5 * DAY), st.integers(0, 2 * DAY))
def test_a_period_of_a_trace_is_that_part_of_the_whole(dataset, start, length):
    whole, part = dataset.trace(1), dataset.trace(1, start, start + length)
    for name in ("spans", "steps", "activities"):
        rows, got = getattr(whole, name), getattr(part, name)
        wanted = rows[(rows["end"] >= start) & (rows["start"] <= start + length)]
        fields = [field for field in rows.dtype.names if field != "activity"]
        assert got[fields].tolist() == wanted[fields].tolist()
        assert np.array_equal(
            np.take(part.activity_names, got["activity"]),
            np.take(whole.activity_names, wanted["activity"]),
        )


@pytest.mark.parametrize("labels", ["milan", None])
def test_the_timeline_is_that_of_the_recordings(dataset, labels):
    exact = labels and load_label_set(labels).exact  # Without the annotator's mistakes.
    spans = pd.concat([r.activities for r in dataset.recordings(exact)], ignore_index=True)
    pd.testing.assert_frame_equal(dataset.timeline(labels), spans)
    assert set(spans["resident"]) == {"R1", "R2"}


def test_a_dataset_can_go_to_another_process(dataset):
    dataset.episode(0)
    assert pickle.loads(pickle.dumps(dataset)).arrow("events", 1) == dataset.arrow("events", 1)


def test_a_changed_byte_is_noticed(dataset, tmp_path):
    (file,) = dataset.save(tmp_path / "copy").folder.glob("events/*")
    data = bytearray(file.read_bytes())
    data[len(data) // 3] ^= 1
    file.write_bytes(data)
    with pytest.raises(InputError, match=r"events/part.*cannot be read"):
        Dataset(tmp_path / "copy").table("events")


def test_the_episodes_table_of_a_home_with_visitors_can_be_read(tmp_path):
    dataset = dwellsim.simulate(days=1, visitors=[{"role": "carer", "at": "9:00"}])
    for source in (dataset, dataset.save(tmp_path / "saved")):
        assert list(source.table("episodes")["visitors"][0]) == ["carer"]


def test_an_episode_with_no_rows_in_a_table_can_be_copied(dataset, tmp_path):
    chunks = [{name: dataset.arrow(name, n) for name in dataset.tables} for n in (0, 1)]
    chunks[1]["states"] = chunks[1]["states"][:0]
    stored = Dataset.from_tables(chunks, {}, 0).save(tmp_path / "stored")
    assert stored.save(tmp_path / "copy").arrow("states") == chunks[0]["states"]
