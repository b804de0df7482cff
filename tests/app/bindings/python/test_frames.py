"""Frames and series keep their meaning."""

import datetime

import numpy as np
import pytest
import spectau

pandas = pytest.importorskip("pandas")

PHASE = 1e-7 * np.arange(200) + np.random.default_rng(1).normal(0, 1e-10, 200)
PHASE[[20, 21, 90]] = np.nan
SECONDS = 10.0 * np.arange(200)
DATES = pandas.date_range("2024-03-31 00:50", periods=200, freq="10s", tz="UTC")


def deviations(data, **options):
    return spectau.stability(data, taus=[10, 40], **options).tables["deviations"]["deviation"]


def assert_reads_as_phase(data, **options):
    np.testing.assert_allclose(deviations(data, **options), deviations(PHASE, tau0=10), rtol=1e-9)


@pytest.mark.parametrize(
    "readings",
    [
        pandas.Series(PHASE).dropna(),
        pandas.Series(PHASE, name="phase").dropna(),
        pandas.Series(PHASE, dtype="Float64"),
        pandas.DataFrame({"phase": PHASE}).rename_axis("sample").dropna(),
        pandas.Series(np.repeat(PHASE, 3))[::3].dropna(),
        pandas.concat([pandas.Series(PHASE[:120]), pandas.Series(PHASE[120:])]),
    ],
)
def test_rows_that_an_index_skips_are_gaps(readings):
    assert_reads_as_phase(readings, tau0=10)


@pytest.mark.parametrize(
    "index",
    [
        pandas.to_timedelta(SECONDS, unit="s"),
        pandas.to_timedelta(SECONDS + 50_000, unit="s").rename("elapsed"),
        pandas.Index(SECONDS),
        pandas.Index(SECONDS.astype(int), name="time"),
        pandas.Index(SECONDS.astype(int) + 1_700_000_000),
        DATES.tz_convert("Europe/Paris"),
        DATES.tz_convert(None).to_period("s"),
    ],
)
def test_an_index_of_times_gives_the_interval_and_the_gaps(index):
    assert_reads_as_phase(pandas.Series(PHASE, index).dropna())


@pytest.mark.parametrize("times", [SECONDS, pandas.to_timedelta(SECONDS, unit="s"), DATES])
def test_a_column_of_times_goes_before_the_index(times):
    assert_reads_as_phase(pandas.DataFrame({"time": times, "phase": PHASE}).dropna())


@pytest.mark.parametrize(
    "span", [pandas.Timedelta("10s"), np.timedelta64(10**10, "ns"), datetime.timedelta(seconds=10)]
)
def test_a_span_of_time_is_an_option_in_seconds(span):
    assert_reads_as_phase(PHASE, tau0=span)


def test_the_hat_keeps_the_gaps_of_its_frame():
    clocks = np.random.default_rng(2).normal(size=(200, 3)) * 1e-9 + PHASE[:, None]
    found, expected = (spectau.hat(data, tau0=1) for data in (pandas.DataFrame(clocks).dropna(), clocks))
    np.testing.assert_allclose(found.tables["clocks"]["variance"], expected.tables["clocks"]["variance"], rtol=1e-9)


def hops(edges):
    vertices = spectau.graph(edges, "bfs", source=1).tables["vertices"]
    return dict(zip(vertices["id"], vertices["value"], strict=True))


@pytest.mark.parametrize(
    "edges",
    [
        pandas.DataFrame({"source": [1, 2], "target": [2.0, 3.0]}),
        pandas.DataFrame({"a": pandas.Categorical([1.0, 2.0]), "b": pandas.array([2, 3], dtype="Int64")}),
        pandas.DataFrame({"source": [1, 2], "target": [2.0, 3.0]}).set_index("source"),
        pandas.DataFrame({"source": [1, 2], "target": [2.0, 3.0]}).groupby(["source", "target"]).size(),
        pandas.DataFrame([[0, 0, 1], [1, 0, 0], [0, 0, 0]], index=["1", "2", "3"], columns=["3", "1", "2"]),
    ],
)
def test_a_vertex_is_the_same_in_any_type_and_place(edges):
    before = edges.copy()
    assert hops(edges) == {1: 0, 2: 1, 3: 2}
    assert edges.equals(before)


def test_a_missing_end_is_no_vertex():
    with pytest.raises(spectau.DataError, match="row 1 has no target"):
        hops(pandas.DataFrame({"source": [1, 2], "target": [2, None]}))
