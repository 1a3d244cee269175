#!/usr/bin/env bash
# Does the library work without the book? This installs the last commit from a wheel and then from
# its git URL, in a new environment outside the checkout, and runs two commands with each.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python3 -m venv venv
source venv/bin/activate
pip install --quiet torch==2.13.0 ${TORCH_INDEX:+--index-url "$TORCH_INDEX"}
pip wheel --quiet --no-deps "git+file://$project"
echo "(;SZ[9]KM[7];B[ee];W[cc];B[gc])" >game.sgf

for source in ./valuenet-*.whl "git+file://$project"; do
  echo "From $source"
  pip install --quiet "$source"
  valuenet evaluate game.sgf | tail -n 1
  valuenet pipeline zero --preset smoke --out run 2>/dev/null | tail -n 1
  TIMEFORMAT="import torch: %R s" && time python -c "import torch"
  TIMEFORMAT="valuenet evaluate: %R s" && time valuenet evaluate game.sgf >/dev/null
  pip uninstall --quiet --yes valuenet
  rm -r run
done
if pip list 2>/dev/null | grep -iE "matplotlib|ipython|widget|jupyter"; then
  echo "The library installed the book's packages above." >&2
  exit 1
fi
