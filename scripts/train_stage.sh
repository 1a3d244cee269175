#!/usr/bin/env bash
# Train go19, go9, value19 or plain19 for one more stage. It starts from stages/NAME.safetensors,
# and replaces that only if it ends better on held-out games.
# Run it again with the same arguments to resume. Further options go to `valuenet pipeline`.
# To try other settings from the same start, set STAGE_LABEL, which names another folder.
#
#   scripts/train_stage.sh NAME MINUTES TEACHER RECORDS [OPTION...]
set -euo pipefail
[ $# -ge 4 ] || { sed -n '2,7s/^# \?//p' "$0" >&2; exit 2; }
name=$1 minutes=$2 teacher=$3 records=$4
shift 4
root=$(cd "$(dirname "$0")/.." && pwd)
weights=$root/stages/$name.safetensors

start=() stage=$root/runs/$name-first
if [ -f "$weights" ]; then
  start=(--start-from "$weights") stage=$root/runs/$name-$(cksum <"$weights" | cut -d' ' -f1)
fi
stage+=${STAGE_LABEL:+-$STAGE_LABEL}

# A stage keeps the code that it began with, so the library can be edited beside it.
export PYTHONPATH=${STAGE_CODE:-$stage/code}${PYTHONPATH:+:$PYTHONPATH}
if [ ! -d "${STAGE_CODE:-$stage/code}" ]; then
  mkdir -p "$stage/copying"
  cp -a "$root/valuenet" "$root/scripts" "$stage/copying"
  mv "$stage/copying" "$stage/code"
fi

# Reading an archive takes minutes, and later stages need not do it again.
if [[ $records != *.safetensors ]]; then
  dataset=$root/runs/records-$(ls -lR "$records" | cksum | cut -d' ' -f1).safetensors
  [ -f "$dataset" ] || python -P -c '
import pathlib, sys
from valuenet.cli.common import read_dataset
dataset = pathlib.Path(sys.argv[2])
dataset.parent.mkdir(parents=True, exist_ok=True)
read_dataset(pathlib.Path(sys.argv[1]), None, needs_komi=True).save(dataset)
' "$records" "$dataset"
  records=$dataset
fi

python -P -m valuenet pipeline distill "$records" --teacher "$teacher" \
  --preset "$name" --set "minutes=$minutes" --report-games 0 --out "$stage/run" \
  ${start[@]+"${start[@]}"} "$@"
python -P "${STAGE_CODE:-$stage/code}/scripts/keep_if_better.py" "$stage/run" "$weights"
