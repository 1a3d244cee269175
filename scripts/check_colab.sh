#!/usr/bin/env bash
# Does the project work in Colab's environment? Outside the checkout, this runs a chapter's own
# first cell, checks that it replaced no package, and runs the library's tests and two editions.
#
#   scripts/check_colab.sh VERSIONS [ENVIRONMENT]
#
# VERSIONS is a requirements file of Colab's versions (see googlecolab/backend-info on GitHub).
# ENVIRONMENT is a virtual environment to reuse. Set PYTHON if Colab's is no longer python3.13.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
versions=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
environment=$(realpath "${2:-$work/venv}")

[ -d "$environment" ] || "${PYTHON:-python3.13}" -m venv "$environment"
source "$environment/bin/activate"
pip uninstall --quiet --yes valuenet
pip install --quiet -r "$versions" nbval pytest pytest-xdist
pip freeze | sort >"$work/before.txt"

mkdir -p "$work/source" "$work/content" "$work/stand-in/google/colab"
cp -r "$project"/{valuenet,pyproject.toml,README.md,LICENSE} "$work/source"
cp -r "$project"/{tests,docs,scripts,benchmarks,conftest.py,book/ar,book/ja} "$work/content"
cd "$work/content"
pip wheel --quiet --no-deps "$work/source"

# The cell finds the wheel beside it, so it asks for no upload.
echo "files = None" >"$work/stand-in/google/colab/__init__.py"
PYTHONPATH="$work/stand-in" python -c '
import json
exec("".join(json.load(open("ja/00-go.ipynb", encoding="utf-8"))["cells"][0]["source"]))'
if pip freeze | sort | comm -23 "$work/before.txt" - | grep .; then
  echo "Installing the library replaced the packages above." >&2
  exit 1
fi

rm tests/test_{docs,shared_constants}.py # they read all over the checkout
rm {ar,ja}/lab-*.ipynb
cp "$project"/book/solved/ja/*.ipynb ja
pytest --quiet --numprocesses 2 --dist loadfile --only library tests
VALUENET_BOOK_RESULTS="$work/results" \
  pytest --quiet --numprocesses 2 --dist loadfile --nbval --nbval-current-env ar ja
