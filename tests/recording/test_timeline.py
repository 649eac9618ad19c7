import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dwellsim import InputError, read_timeline, write_timeline

NAMES = st.sampled_from(["R1", "=1+1", 'a, "b"', "# 3"])
SPANS = st.tuples(
    NAMES, NAMES, st.integers(0, 10**9), st.integers(0, 10**6), st.sampled_from([None, 0.25])
)


@settings(max_examples=20)
@given(st.lists(SPANS, min_size=1, max_size=5, unique_by=lambda span: span[2]))
def test_a_written_timeline_reads_back_the_same(tmp_path_factory, spans):
    table = pd.DataFrame(spans, columns=["resident", "activity", "start", "end", "confidence"])
    table["start"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(table["start"], "ms")
    table["end"] = table["start"] + pd.to_timedelta(table["end"], "s")
    path = tmp_path_factory.mktemp("timeline") / "out.csv"
    write_timeline(table, path)
    expected = read_timeline(table).sort_values("start", ignore_index=True)
    pd.testing.assert_frame_equal(read_timeline(path).reset_index(drop=True), expected)


def test_a_timeline_as_a_spreadsheet_saves_it(saved):
    text = "\ufeffGuesses\r\n\r\nLabel;Start;End\r\nNap;24.05.2020 07:00;24.05.2020 08:00\r\n;;\r\n"
    (span,) = read_timeline(str(saved(text))).itertuples()
    assert (span.episode, span.resident, span.activity) == (0, "R1", "Nap")
    assert span.end == pd.Timestamp("2020-05-24 08:00")


def test_without_ends_a_row_holds_until_the_same_residents_next(saved):
    rows = ["07:00,Ann,nap", "08:00,Bo,eat", "09:00,Ann,eat"]
    text = "time,person,activity" + "".join(f"\n2020-05-24 {row}" for row in rows)
    assert read_timeline(saved(text))["end"].dt.hour.tolist() == [9, 8, 9]


@pytest.mark.parametrize("cell", ["1.5,0", "x,0", "0,90"])
def test_episodes_and_confidences_are_checked(saved, cell):
    with pytest.raises(InputError, match=r"line 2: the (episode|confidence) .* is not a"):
        read_timeline(saved(f"episode,confidence,start,activity\n{cell},2020-05-24 07:00,nap"))
