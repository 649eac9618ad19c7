import pandas as pd
import pytest

from dwellsim._base.errors import InputError
from dwellsim.har.recognize.description import read_description
from dwellsim.har.recognize.stretches import DAY_SECONDS, stretches_of

TIMED = "time,sensor,value\n2024-05-01 08:00:00,fridge,OPEN\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("habits: [{activity: wach_tv}]", "did you mean 'watch_tv'"),
        ("habits: [{activity: read, who: Anne}]", "did you mean 'Ann'"),
        ("habits: [{activity: read, seats: {stol: 1}}]", "did you mean 'stool'"),
        ("habits: [{activity: read, seats: {fridge: 1}}]", "fridge cannot be sat on"),
        ("habits: [{activity: read, after: {diner: 1}}]", "unknown activity 'diner'"),
        ("activities: {read: {begin: [open frige]}}", "did you mean 'fridge'"),
        ("notes: {Sleping: late}", "did you mean 'Sleeping'"),
        ("merge: {Naping: Sleeping}", "did you mean 'Napping'"),
        ("inverted: [frnt]", "did you mean 'front'"),
        ("labels: arras", "did you mean 'aras'"),
        ("habit: []", "did you mean 'habits'"),
    ],
)
def test_a_mistake_in_the_description_is_named_with_its_line(home_file, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read_description(home_file(text))
    assert caught.value.line == 24


def test_classes_merge(home_file):
    description = read_description(home_file("merge: {Napping: Sleeping, Laundry: Other}"))
    assert description.labels.merged["Napping"] == "Sleeping"
    assert not {"Napping", "Laundry"} & set(description.classes)
    assert description.away == "Going Out"


@pytest.mark.parametrize(
    ("real", "options", "message"),
    [
        ("segment,sensor,value,label\n0,fridge,OPEN,Cook\n", [], "has no times"),
        (TIMED.replace("fridge", "M001"), [], "none of its on-off sensors, such as 'M001'"),
        (TIMED, ["--days", "5-9"], "its last is day 1"),
        (TIMED, ["--llm-model", "x"], "go with --method lahar"),
        (TIMED, ["--method", "lahar", "--labelled-segments"], "needs a recording with labels"),
    ],
)
def test_what_cannot_be_recognised_is_refused(recognize, tmp_path, real, options, message):
    (tmp_path / "real.csv").write_text(real)
    error = recognize(tmp_path / "real.csv", *options).exception
    assert isinstance(error, InputError)
    assert message in str(error)


def test_a_file_that_is_not_a_timeline_is_never_replaced(recognize, tmp_path):
    (tmp_path / "out.csv").write_text(TIMED)
    assert "one of the inputs" in str(recognize(tmp_path / "out.csv").exception)
    assert (tmp_path / "out.csv").read_text() == TIMED


def test_stretches_break_at_long_silences_and_at_midnight_if_asked():
    times = [DAY_SECONDS - 50, DAY_SECONDS - 20, DAY_SECONDS + 30, 40 * DAY_SECONDS]
    events = pd.DataFrame(
        {
            "episode": 0,
            "time": pd.to_datetime(times, unit="s"),
            "sensor": "bed",
            "value": ["ON", "ON", "OFF", "OFF"],
        }
    )
    whole, late = stretches_of(events, separate_days=False)
    assert whole.activations[["start", "end"]].values.tolist() == [times[:2], times[1:3]]
    assert late.activations.empty
    second_day = stretches_of(events, separate_days=True)[1]
    assert second_day.activations[["start", "end"]].values.tolist() == [
        [DAY_SECONDS, DAY_SECONDS + 30]
    ]
