import json
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
import spectau

RANDOM = np.random.default_rng(1)
TABLE = RANDOM.normal(size=(41, 7)) * np.arange(1, 8)
CUBE = np.einsum("ir,jr,kr->ijk", *(RANDOM.random((n, 2)) ** 2 for n in (9, 8, 11)))
ENDLESS = {"iterations": 1e9, "tolerance": 0}


def variances(data):
    return spectau.pca(data, 3).tables["variance"]["variance"]


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        np.asfortranarray,
        lambda x: x.astype("f4"),
        lambda x: x.astype(">f8"),
        lambda x: np.repeat(x, 2, axis=1)[:, ::2],
        lambda x: x.tolist(),
        scipy.sparse.csr_matrix,
        scipy.sparse.csc_array,
        scipy.sparse.coo_matrix,
    ],
)
def test_every_form_of_a_table_gives_the_variances_of_the_svd(form):
    expected = np.linalg.svd(TABLE - TABLE.mean(0), compute_uv=False)[:3] ** 2 / 40
    np.testing.assert_allclose(variances(form(TABLE)), expected, rtol=1e-4)


def test_a_long_sparse_matrix_is_read_in_pieces():
    matrix = scipy.sparse.random(3001, 50, 0.1, "csr", random_state=1)
    matrix.indices, matrix.indptr = matrix.indices.astype("i8"), matrix.indptr.astype("i8")
    assert spectau.info(matrix).summary["sum"] == pytest.approx(matrix.sum())


def test_masked_cells_are_missing():
    assert spectau.info(np.ma.masked_greater(TABLE, 5)).summary["missing"] == (TABLE > 5).sum()


@pytest.mark.parametrize("order", "CF")
def test_factors_give_the_cube_back_and_leave_it_alone(order):
    cube = np.array(CUBE, "f4", order=order)
    r = spectau.ntf(cube, 2)
    model = np.einsum("r,ir,jr,kr->ijk", r.tables["weights"]["weight"], *(r.matrix(f"factor_{n}") for n in (1, 2, 3)))
    np.testing.assert_allclose(model, CUBE, atol=5e-3)
    np.testing.assert_allclose(np.einsum("rij,kr->ijk", r.arrays["maps"], r.matrix("factor_3")), model, atol=1e-5)
    np.testing.assert_array_equal(cube, CUBE.astype("f4"))


def test_a_drift_has_the_allan_deviation_of_theory():
    r = spectau.stability(0.5e-15 * (2.0 * np.arange(101)) ** 2, tau0=2, stat=["oadev", "adev"], taus=np.array([2, 8]))
    table = r.tables["deviations"]
    assert r.summary["samples"] == 101
    assert list(table["stat"]) == ["oadev", "oadev", "adev", "adev"]
    np.testing.assert_allclose(table["deviation"], 1e-15 * table["tau"] / np.sqrt(2), rtol=1e-9)


def test_matrices_and_edge_lists_are_graphs():
    weights = np.array([[0, 0.1, 5, 0], [0, 0, 0.2, 0], [0, 0, 0, 0], [1, 0, 0, 0]])
    for graph in (weights, scipy.sparse.csr_matrix(weights), scipy.sparse.csc_matrix(weights)):
        assert list(spectau.graph(graph, "sssp", source=1).tables["vertices"]["value"]) == [0, 0.1, 0.1 + 0.2, np.inf]
    assert spectau.graph(weights, "bfs", source=1, directed=False).summary["reached"] == 4
    assert spectau.info(scipy.sparse.csr_matrix(weights + weights.T), kind="graph").summary["edges"] == 4
    vertices = spectau.graph([[10, 0], [0, 7], [7, 3]], "bfs", source=0).tables["vertices"]
    assert dict(zip(vertices["id"], vertices["value"], strict=True)) == {10: np.inf, 0: 0, 7: 1, 3: 2}


def test_a_frame_keeps_its_names():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([[0, 0], [0, 1], [9, 9], [9, 8]], index=["ä", "b", "007", "d"], columns=["x", "y"])
    r = spectau.cluster(frame, 2)
    clusters = dict(zip(*r.tables["assignments"].values(), strict=True))
    assert clusters["ä"] == clusters["b"] != clusters["007"]
    assert list(r.tables["centroids"]) == ["cluster", "x", "y"]
    annotated = spectau.cluster(frame.assign(note="a"), 2)
    assert list(annotated.tables["assignments"]["id"]) == ["ä", "b", "007", "d"]
    assert annotated.summary["sse"] == r.summary["sse"]


def test_a_long_frame_is_turned_as_its_file_would_be():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"gene": list("aabbcc"), "sample": list("xyxyxy"), "tpm": [1, 2, 3, 4, 5, 7.5]})
    summary = spectau.info(frame[frame.tpm > 0]).summary
    assert (summary["rows"], summary["columns"], summary["sum"]) == (3, 2, 22.5)


def test_the_names_of_a_frame_say_what_its_columns_are():
    pandas = pytest.importorskip("pandas")
    edges = pandas.DataFrame({"weight": [5, 6, 7], "target": ["b", "c", "a"], "source": ["a", "b", "c"]})
    assert list(spectau.graph(edges, "sssp", source="a").tables["vertices"]["value"]) == [0, 5, 11]
    stamps = pandas.date_range("2024-03-14", periods=5, freq="10s")
    r = spectau.stability(pandas.Series([0, 1, 4, 9, 16], stamps, name="phase (ns)"), taus=10)
    assert r.tables["deviations"]["deviation"] == pytest.approx([2e-10 / np.sqrt(2)], rel=1e-9, abs=0)


def test_the_hat_takes_a_column_for_each_clock():
    r = spectau.hat(RANDOM.normal(size=(500, 3)), tau0=1)
    assert len(set(r.tables["clocks"]["clock"])) == 3
    assert "phase" in r.assumptions[0]


def test_files_steps_and_warnings(tmp_path):
    (tmp_path / "t.csv").write_text("id,a,b,c\nx,1,2,4\nx,2,8,1\ny,4,1,2\nz,8,4,8\n")
    r = spectau.pca(tmp_path / "t.csv", 1, keep_rows=[1, 2, 3], out=tmp_path / "out")
    assert list(r.tables["scores"]["id"]) == ["x", "x", "y"]
    assert "duplicate id" in r.warnings[0]
    assert json.loads((tmp_path / "out" / "result.json").read_text()) == r.details


def test_messages_name_keywords_and_leave_file_names_alone():
    with pytest.raises(spectau.UsageError, match="`keep_rows`"):
        spectau.pca(TABLE, 1, keep_rows="x")
    with pytest.raises(spectau.DataError, match=r"^a --rank\.csv"):
        spectau.info("a --rank.csv")
    assert "set `type` or `unit`." in spectau.stability(TABLE[0], tau0=1).assumptions[0]


def test_errors_have_their_types():
    with pytest.raises(spectau.UsageError, match="no option 'colour'"):
        spectau.pca(TABLE, 1, colour="red")
    with pytest.raises(spectau.DataError, match="it is a clock record"):
        spectau.pca(TABLE[0], 1)
    with pytest.raises(spectau.DataError, match="complex"):
        spectau.pca(TABLE * 1j, 1)
    with pytest.raises(spectau.DeviceError):
        spectau.pca(TABLE, 1, device=len(spectau.devices()))


def test_every_command_is_a_function():
    for command in json.loads(spectau._library.library.spectau_commands()):
        name = command["name"].replace("-", "_")
        assert name in spectau.__all__
        assert spectau.options(name)["variable"]["type"] == "text"


def test_threads_agree():
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(variances, [TABLE] * 8):
            np.testing.assert_array_equal(found, variances(TABLE))


def test_ctrl_c_stops_the_job():
    with pytest.raises(KeyboardInterrupt):
        sent = threading.Event()
        spectau.ntf(
            CUBE, 2, progress=lambda *_: sent.is_set() or (sent.set(), os.kill(os.getpid(), signal.SIGINT)), **ENDLESS
        )
    for thread in threading.enumerate():
        if thread.name == "spectau":
            thread.join(30)
            assert not thread.is_alive()


def test_what_progress_raises_comes_through():
    with pytest.raises(ZeroDivisionError):
        spectau.ntf(CUBE, 2, progress=lambda *_: 1 / 0, **ENDLESS)


def test_a_forked_child_is_told_to_spawn():
    expected = variances(TABLE)
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(spectau.DeviceError, match="spawn"):
        pool.apply(variances, [TABLE])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply(spectau.pca, [TABLE, 3]).tables["variance"]["variance"], expected)
