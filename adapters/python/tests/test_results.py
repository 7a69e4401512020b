"""Results as a DataFrame, as Parquet parts and as text."""

import numpy as np
import pandas as pd
import pytest
from support import MPI, fails_everywhere, on_last_rank, rank_0, share, vertices_of, world

import graphcomm as gc

SPELLINGS = [lambda v: f"é{v}", lambda v: b"\xff%d" % v, lambda v: v - 3, lambda v: 2**63 + v]


def two_stars(spell=SPELLINGS[0]):
    """The even vertices point at 0, and the odd ones at 1."""
    return gc.Graph(share([spell(v) for v in range(8)]), share([spell(v % 2) for v in range(8)]))


@pytest.mark.parametrize("spell", SPELLINGS)
def test_table_and_parts_agree(folder, spell):
    g, number = two_stars(spell), {spell(v): v for v in range(8)}
    mine = [number[it] for it in vertices_of(g)]
    pair = g.array(np.float32, 2)
    pair.owned = np.outer(mine, [1, -1])
    columns = {"group": g.wcc(), "path": mine, "text": [str(v) for v in mine], "pair": pair}
    table = g.to_pandas(**columns)
    g.write(folder / "out", **columns)
    assert (table is None) == (world.rank > 0)
    for found in [pd.read_parquet(folder / "out")] + ([] if table is None else [table]):
        assert list(found) == ["vertex", *columns]
        numbers = [number[it] for it in found.vertex]
        assert sorted(numbers) == list(range(8))
        assert (found.path.dtype, found.path.tolist()) == (np.int64, numbers)
        assert found.text.tolist() == list(map(str, numbers))
        assert [it.tolist() for it in found.pair] == [[v, -v] for v in numbers]
        assert [number[it] % 2 for it in found.group] == [v % 2 for v in numbers]
        assert found.group.nunique() == 2


@pytest.mark.parametrize("loops", [[], ["a"]])
def test_ranks_without_vertices(folder, loops):
    g = gc.Graph(loops, loops)
    columns = {"group": g.wcc(), "one": [1] * g.n_owned, "word": ["w"] * g.n_owned}
    table = g.to_pandas(**columns)
    g.write(folder, **columns)
    for found in [pd.read_parquet(folder)] + ([] if table is None else [table]):
        assert found.values.tolist() == [["a", "a", 1, "w"]] * len(loops)


def test_table_is_the_users_to_change():
    g = gc.Graph([1], [2], comm=MPI.COMM_SELF)
    score = g.pagerank()
    table = g.to_pandas(score=score, id=g.owned_ids)
    table.loc[0] = 0
    assert score[0] > 0
    assert g.ids[0] == 1


def test_earlier_result_is_replaced_whole_or_not_at_all(folder):
    g = two_stars()
    with rank_0() as is_mine:
        if is_mine:
            pd.DataFrame({"old": [1]}).to_parquet(folder / "part-00099.graphcomm.parquet")
    g.write(folder, score=g.pagerank())
    assert pd.read_parquet(folder).shape == (8, 2)
    before = sorted(folder.iterdir())
    # Arrow has this type, and Parquet does not.
    with fails_everywhere("interval"):
        g.write(folder, gap=np.fromiter([pd.DateOffset(months=1)] * g.n_owned, object))
    assert sorted(folder.iterdir()) == before
    assert pd.read_parquet(folder).score.sum() == pytest.approx(1)


def test_other_files_are_never_replaced(folder):
    g, part = two_stars(), folder / "part-00000.parquet"
    with rank_0() as is_mine:
        if is_mine:
            part.write_text("input")
    with fails_everywhere("holds part-00000.parquet"):
        g.write(folder)
    with fails_everywhere("is a file"):
        g.write(part)
    assert (list(folder.iterdir()), part.read_text()) == ([part], "input")


def test_text(folder):
    g = gc.Graph(["a, b"], ["a, b"])
    g.write(folder / "groups.csv", group=g.wcc())
    assert pd.read_csv(folder / "groups.csv").values.tolist() == [["a, b", "a, b"]]
    g = gc.Graph([4], [9])
    g.write(folder / "reached.txt", reached=g.bfs(9) == 0)
    assert (folder / "reached.txt").read_text() == "4 0\n9 1\n"
    with fails_everywhere("one column of numbers"):
        g.write(folder / "two.csv", a=g.wcc(), b=g.wcc())
    g = gc.Graph([-4], [9])
    with fails_everywhere("no negative ids"):
        g.write(folder / "negative.csv", a=g.wcc())


def test_bad_columns(folder):
    g = two_stars()
    for call in g.to_pandas, lambda **columns: g.write(folder, **columns):
        with fails_everywhere("'x' must have .* elements", gc.ArgumentError):
            call(x=on_last_rank(np.zeros(9), g.lcc()))
        with fails_everywhere("choose another name"):
            call(vertex=g.lcc())
        if world.size > 1:
            with fails_everywhere("the ranks differ in the columns"):
                call(**{on_last_rank("x", "y"): g.lcc()})
