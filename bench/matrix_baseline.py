"""Times SciPy or scikit-learn on one thread, reading a matrix of ten million entries.

Usage: python matrix_baseline.py FILE. It first writes the file, if that is not there.
"""

import sys
import time
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from scipy.io import _fast_matrix_market
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

ROWS, COLUMNS, ENTRIES = 200_000, 100_000, 10_000_000


def write(path: Path) -> None:
    random = np.random.default_rng(0)
    rows, columns = (random.integers(size, size=ENTRIES, dtype="i4") for size in (ROWS, COLUMNS))
    values = random.random(ENTRIES).round(6)
    matrix = scipy.sparse.coo_array((values, (rows, columns)), (ROWS, COLUMNS))
    if path.suffix == ".mtx":
        # By column, as the files of the SuiteSparse collection are.
        scipy.io.mmwrite(path, matrix.tocsc().tocoo())
    else:
        dump_svmlight_file(matrix.tocsr(), random.integers(2, size=ROWS), str(path))


def main(path: Path) -> None:
    if not path.exists():
        write(path)
    _fast_matrix_market.PARALLELISM = 1
    start = time.perf_counter()
    if path.suffix == ".mtx":
        scipy.io.mmread(path, spmatrix=False)
    else:
        load_svmlight_file(str(path))
    print(time.perf_counter() - start)


main(Path(sys.argv[1]))
