"""The programs in docs/python.md run as they are written."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from support import by_vertex, rank_0

PAGE = Path(__file__).parents[3] / "docs" / "python.md"


def test_programs(folder, monkeypatch):
    monkeypatch.chdir(folder)
    payments = {"payer": ["ann", "ann", "cy"], "payee": ["bob", "bob", "di"], "amount": [1, 2, 4]}
    with rank_0() as is_mine:
        if is_mine:
            Path("payments").mkdir()
            pd.DataFrame(payments).to_parquet("payments/part-0.parquet")
    made = {}
    for program in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL):
        exec(program, made)
    assert by_vertex(made["g"], made["y"][:, 7]) == {"ann": 3, "bob": 0, "cy": 4, "di": 0}
    if made["table"] is not None:
        assert made["table"].component.nunique() == 2
        assert np.array_equal(made["table"].score, pd.read_parquet("scores").score)
