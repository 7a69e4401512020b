"""Tables as they are really saved give the same graph, or the same error on every rank."""

import gzip
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import by_vertex, edges_of, fails_everywhere, rank_0, world

import graphcomm as gc

rng = np.random.default_rng(5)
FRAME = pd.DataFrame(
    {
        "day": rng.integers(3, size=60),
        "payer": [f"Lee, é{it}" for it in rng.integers(20, size=60)],
        "payee": [f"Lee, é{it}" for it in rng.integers(20, size=60)],
        "amount": rng.integers(1, 99, size=60) / 4,
    }
)
TABLE = pa.Table.from_pandas(FRAME).replace_schema_metadata()
EDGES = sorted(FRAME[["payer", "payee", "amount"]].itertuples(index=False, name=None))


def typed(kind, amount=None):
    fields = [("day", pa.int8()), ("payer", kind), ("payee", kind), ("amount", amount or "float")]
    return TABLE.cast(pa.schema(fields))


def save_parts(path, *tables, **options):
    path.mkdir()
    for number, table in enumerate(tables):
        pq.write_table(table, path / f"part-{number}.snappy.parquet", **options)


def as_spark(path):
    save_parts(path, TABLE[:0], TABLE[:25], TABLE[25:], row_group_size=7)
    pq.write_metadata(TABLE.schema, path / "_common_metadata")
    (path / "_SUCCESS").touch()
    (path / ".part-1.snappy.parquet.crc").write_bytes(b"crc\0")
    save_parts(path / "_temporary", TABLE)


def as_hive(path):
    path.mkdir()
    pq.write_table(TABLE, path / "000000_0", compression="gzip")
    (path / "000001_0").touch()


def as_csv_parts(path):
    path.mkdir()
    FRAME[:9].to_csv(path / "part-0.csv", index=False)
    (path / "part-1.csv.gz").write_bytes(gzip.compress(FRAME[9:].to_csv(index=False).encode()))
    (path / "_SUCCESS").touch()


SAVED = {
    "one row group": FRAME.to_parquet,
    "spark": as_spark,
    "hive": as_hive,
    "partitions": lambda path: FRAME.to_parquet(path, partition_cols=["day"]),
    "categorical": lambda path: FRAME.astype("category").to_parquet(path),
    "index": lambda path: FRAME.set_index("payer").to_parquet(path),
    "decimal": lambda path: pq.write_table(typed(pa.string(), pa.decimal128(9, 2)), path),
    "parts that differ": lambda path: save_parts(
        path,
        pa.table({"payer": pa.nulls(0)}),
        typed(pa.large_string())[:20],
        typed(pa.dictionary(pa.int8(), pa.string()))[20:40],
        typed(pa.string())[40:].select([3, 2, 1]),
    ),
    "csv": FRAME.to_csv,
    "csv parts": as_csv_parts,
    "spreadsheet": lambda path: FRAME.to_csv(
        path, index=False, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n"
    ),
}


def saved(folder, save):
    with rank_0() as is_mine:
        if is_mine:
            save(folder / "payments")
    return folder / "payments"


def text(folder, content, name="edges.csv"):
    with rank_0() as is_mine:
        if is_mine:
            (folder / name).write_bytes(content)
    return folder / name


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_same_graph(folder, save):
    g = gc.read(saved(folder, save), source="payer", target="payee", weight="amount")
    assert edges_of(g) == EDGES


def test_ids_of_many_batches(folder):
    ids = np.arange(150_000) - 7
    frame = pd.DataFrame({"dst": ids // 2, "src": ids.astype(np.int32)})
    g = gc.read(saved(folder, lambda path: frame.to_parquet(path, row_group_size=70_000)))
    assert (g.n, g.m) == (len(ids), len(ids))
    assert np.array_equal(g.ids[g.out_edges.neighbor], g.owned_ids // 2)


@pytest.mark.parametrize("dtype", ["str", "category"])
def test_names_of_many_batches(folder, dtype):
    pairs = [(f"p{it % 1009}", f"q{it % 997}") for it in range(70_000)]
    frame = pd.DataFrame(pairs, columns=["src", "dst"], dtype=dtype)
    assert edges_of(gc.read(saved(folder, frame.to_parquet))) == sorted(pairs)


@pytest.mark.parametrize(
    ("names", "arguments", "expected"),
    [
        (["PAR1", "PAR2"], {}, (1, 2)),
        (["PARENT", "CHILD"], {}, (1, 2)),
        (["Weight", "TargetId", "source_id"], {}, (3, 2, 1)),
        (["from", "to", "weight"], {"weight": False}, (1, 2)),
        (["from", "to", "time"], {}, (1, 2)),
        (["a", "b", "c"], {"source": 2, "target": 0, "weight": 1}, (3, 1, 2)),
        (["Payer ID", "b", "c"], {"source": "payer_id", "target": "c"}, (1, 3)),
    ],
)
@pytest.mark.parametrize("form", ["to_parquet", "to_csv"])
def test_choice_of_columns(folder, form, names, arguments, expected):
    frame = pd.DataFrame([range(1, len(names) + 1)], columns=names, index=["x"])
    # Parquet then gets the index as one more column.
    path = saved(folder, lambda path: getattr(frame, form)(path, index=form == "to_parquet"))
    assert edges_of(gc.read(path, **arguments)) == [expected]


def with_cell(column, value):
    cells = TABLE[column].to_pylist()
    cells[57] = value
    table = TABLE.set_column(TABLE.column_names.index(column), column, pa.array(cells))
    return lambda path: save_parts(path, TABLE, table, row_group_size=10)


def with_file(name, content):
    return lambda path: (save_parts(path, TABLE), (path / name).write_bytes(content(path)))


def with_ids(*ids):
    table = pa.table({"payer": ids, "payee": ids, "amount": [1] * len(ids)})
    return lambda path: save_parts(path, table)


REFUSED = {
    "part-1.*'payee': row 57 has no value": with_cell("payee", None),
    "part-1.*'payer': row 57 has an empty name": with_cell("payer", ""),
    "part-1.*'amount': row 57 has no value": with_cell("amount", None),
    "part-1.*no column 'amount'": lambda path: save_parts(path, TABLE, TABLE.drop(["amount"])),
    "no single column 'payer'; the columns are 'day'": FRAME[["day"]].to_parquet,
    "cut.parquet: .*magic bytes": with_file(
        "cut.parquet", lambda path: next(path.glob("part*")).read_bytes()[:-9]
    ),
    "zero.parquet: .*0 bytes": with_file("zero.parquet", lambda _: b""),
    "README: ": with_file("README", lambda _: b"These are last year's payments."),
    "Delta table": lambda path: (save_parts(path, TABLE), (path / "_delta_log").mkdir()),
    "others are names": lambda path: save_parts(
        path, TABLE, pa.table({"payer": [1], "payee": [2], "amount": [3]})
    ),
    "no whole number": with_ids(Decimal("1.5")),
    "a whole number or a name, not list": with_ids([1, 2]),
    "No such file": lambda _: None,
}


@pytest.mark.parametrize("pattern", REFUSED)
def test_refusal(folder, pattern):
    path = saved(folder, REFUSED[pattern])
    with fails_everywhere(pattern):
        gc.read(path, source="payer", target="payee", weight="amount")


@pytest.mark.parametrize("save", [FRAME.to_parquet, FRAME.to_csv])
def test_unclear_columns(folder, save):
    path = saved(folder, save)
    with fails_everywhere("pass source="):
        gc.read(path)


def test_table_without_rows(folder):
    g = gc.read(saved(folder, FRAME[:0].to_parquet), "payer", "payee")
    assert (g.n, g.m) == (0, 0)


@pytest.mark.skipif(world.size == 1, reason="it needs ranks that differ")
def test_ranks_name_different_files(folder):
    with fails_everywhere("the ranks differ in path"):
        gc.read(folder / str(world.rank))


def test_graph_file_keeps_its_weights_and_symmetry(folder):
    content = b"%%MatrixMarket matrix coordinate real symmetric\n4 4 2\n2 1 0.5\n3 2 2\n"
    g = gc.read(text(folder, content, "roads.mtx"))
    assert g.is_undirected
    assert by_vertex(g, g.sssp(3)) == {1: 2.5, 2: 2, 3: 0, 4: np.inf}


def test_numbers_or_names(folder):
    assert edges_of(gc.read(text(folder, b"src,dst\n007,7\n"))) == [(7, 7)]
    assert edges_of(gc.read(folder / "edges.csv", names=True)) == [("007", "7")]
    addresses = gc.read(text(folder, b"src,dst\n10.0.0.1,10.0.0.2\n"))
    assert edges_of(addresses) == [("10.0.0.1", "10.0.0.2")]
    assert edges_of(gc.read(text(folder, b"src,dst\nJos\xe9,Ann\n"))) == [(b"Jos\xe9", b"Ann")]
    with fails_everywhere("Jos.* is not a number"):
        gc.read(folder / "edges.csv", names=False)
    damaged = text(folder, b"src,dst\nNULL,1\n1,2\n2,3\n")
    with fails_everywhere('line 2: the source id "NULL".* pass names=True'):
        gc.read(damaged)
    with fails_everywhere("^[^:]*: [^:]*: line 3: the weight"):
        gc.read(text(folder, b"src,dst,weight\nann,bob,1\nbob,cy,n/a\n"))
