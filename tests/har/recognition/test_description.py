import pytest

from dwellsim._base.errors import InputError
from dwellsim.har.description import describe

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
        ("notes: {sleping: late}", "did you mean 'sleeping'"),
        ("merge: {eting: cooking}", "did you mean 'eating'"),
        ("inverted: [frnt]", "did you mean 'front'"),
        ("labels: arras", "did you mean 'aras'"),
        ("habit: []", "did you mean 'habits'"),
    ],
)
def test_a_mistake_in_the_description_is_named_with_its_line(home_file, text, message):
    with pytest.raises(InputError, match=message) as caught:
        describe(home_file(text))
    assert caught.value.line == 24


def test_classes_merge(home_file):
    description = describe(home_file("labels: aras\n  merge: {Napping: Sleeping, Laundry: Other}"))
    assert description.labels.merged["Napping"] == "Sleeping"
    assert not {"Napping", "Laundry"} & set(description.classes)
    assert description.away == "Going Out"


@pytest.mark.parametrize(
    ("real", "options", "message"),
    [
        ("segment,sensor,value,label\n0,fridge,OPEN,Cook\n", [], "has no times"),
        (
            TIMED.replace("fridge", "M001"),
            [],
            "none of the recording's on-off sensors, such as 'M001'",
        ),
        (TIMED, ["--model", "m.npz"], "does not go with --home"),
        (TIMED, ["--live"], "use `recognize - --live`"),
        (TIMED, ["--days", "5-9"], "its last is day 1"),
        (TIMED, ["--llm-model", "x"], "go with --method lahar"),
        (TIMED, ["--method", "lahar", "--labelled-segments"], "needs a recording with labels"),
    ],
)
def test_what_cannot_be_recognised_is_refused(
    recognize, tmp_path, real, options, message, brief_adaptation
):
    (tmp_path / "real.csv").write_text(real)
    error = recognize(tmp_path / "real.csv", *options).exception
    assert isinstance(error, InputError)
    assert message in str(error)


def test_a_file_that_is_not_a_timeline_is_never_replaced(recognize, tmp_path):
    (tmp_path / "out.csv").write_text(TIMED)
    assert "one of the inputs" in str(recognize(tmp_path / "out.csv").exception)
    assert (tmp_path / "out.csv").read_text() == TIMED
