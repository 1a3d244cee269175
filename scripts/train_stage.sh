#!/usr/bin/env bash
# Train go19, value19 or go9 for one more stage, from and to stages/NAME.safetensors.
# Run it again with the same arguments to resume. Further options go to `valuenet pipeline`.
#
#   scripts/train_stage.sh NAME MINUTES TEACHER RECORDS [OPTION...]
set -euo pipefail
[ $# -ge 4 ] || { sed -n '2,5s/^# \?//p' "$0" >&2; exit 2; }
name=$1 minutes=$2 teacher=$3 records=$4
shift 4
root=$(cd "$(dirname "$0")/.." && pwd)
weights=$root/stages/$name.safetensors

start=() stage=$root/runs/$name-first
if [ -f "$weights" ]; then
  start=(--start-from "$weights") stage=$root/runs/$name-$(cksum <"$weights" | cut -d' ' -f1)
fi

# A stage keeps the code that it began with, so the library can be edited beside it.
if [ ! -d "$stage/code" ]; then
  mkdir -p "$stage/copying"
  cp -a "$root/valuenet" "$stage/copying"
  mv "$stage/copying" "$stage/code"
fi
export PYTHONPATH=$stage/code

# Reading an archive takes minutes, and a stage that resumes need not do it again.
dataset=$stage/records-$(cksum <<<"$records" | cut -d' ' -f1).safetensors
[ -f "$dataset" ] || python -P -c '
import pathlib, sys
from valuenet.cli.common import read_dataset
read_dataset(pathlib.Path(sys.argv[1]), None, needs_komi=True).save(sys.argv[2])
' "$records" "$dataset"

python -P -m valuenet pipeline distill "$dataset" --teacher "$teacher" \
  --preset "$name" --set "minutes=$minutes" --report-games 20 --out "$stage/run" \
  ${start[@]+"${start[@]}"} "$@"
python -P -c '
import sys, valuenet
valuenet.load_model(sys.argv[1], "cpu").save(sys.argv[2], half=True)
' "$stage/run" "$weights"
echo "Saved $weights; its curves are in $stage/run/history.csv"
