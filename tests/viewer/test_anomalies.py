import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from dwellsim.viewer.anomalies import anomalies_in, with_lanes

SPANS = st.tuples(
    st.sampled_from(["stuck", "dead", "missed"]), st.integers(0, 30), st.integers(0, 10)
)


@given(st.lists(SPANS, unique_by=lambda span: span[:2]))
def test_no_span_hides_another_and_no_lane_is_wasted(spans):
    table = pd.DataFrame(spans, columns=["fault", "start", "length"]).assign(sensor="M1")
    table["end"] = table["start"] + table["length"]
    rows = with_lanes(
        anomalies_in(table.astype(dict.fromkeys(["start", "end"], "M8[ms]")), "faults")
    )
    assert len(rows) == len(spans)
    for _, lane in rows.groupby("lane"):
        assert lane["activity"].nunique() == 1
        assert not (lane["start"] < lane["end"].shift()).any()
    for _, own in rows.groupby("activity"):
        at_once = max(((own["start"] < t) & (own["end"] > t)).sum() + 1 for t in own["start"])
        assert own["lane"].nunique() == at_once
