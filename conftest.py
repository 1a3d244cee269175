"""Two workers share the tests and the notebooks, so each keeps to one thread."""

import os

collect_ignore_glob = ["book/??/lab-*.ipynb"]  # the students' copies; book/solved has those to run

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"
