"""Groups and ranks the accounts in a table of payments. Run it alone, or under mpiexec."""

import numpy as np
import pandas as pd

import graphcomm as gc

payments = pd.DataFrame(
    {
        "payer": ["ann", "bob", "bob", "cy", "di", "eve"],
        "payee": ["cy", "cy", "cy", "ann", "cy", "flo"],
        "amount": [5.0, 20.0, 2.5, 1.0, 8.0, 3.0],
    }
)
# Each rank gives any share of the edges. For a file or a folder, there is gc.read.
mine = payments[gc.COMM_WORLD.rank :: gc.COMM_WORLD.size]
g = gc.Graph(mine.payer, mine.payee, mine.amount)

# A step of our own: what each account has paid, weighed by the score of whom it paid.
score = g.array(np.float64)
score.owned[:] = g.pagerank()
score.update()
backing = g.to_scipy() @ score.local

table = g.to_pandas(group=g.wcc(), score=score, backing=backing)
if table is not None:
    best = table.vertex[table.score.idxmax()]
    print(f"{len(table)} accounts in {table.group.nunique()} groups; {best} has the highest score")
