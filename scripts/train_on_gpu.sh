#!/usr/bin/env bash
# Train a stage of go19, value19 and go9 side by side on one GPU, in about 25 minutes: 20 of
# training, and the rest to read the records and compile. Run it again to resume.
#
#   scripts/train_on_gpu.sh TEACHER PROFESSIONAL_RECORDS CGOS_RECORDS [MINUTES [OPTION...]]
set -euo pipefail
[ $# -ge 3 ] || { sed -n '2,5s/^# \?//p' "$0" >&2; exit 2; }
teacher=$1 professional=$2 cgos=$3 minutes=${4:-20}
shift $(($# < 4 ? $# : 4))
scripts=$(dirname "$0")
runs=$scripts/../runs
mkdir -p "$runs"

options=(
  --device cuda --set shard_positions=30000 --set games.at_once=1024
  --set training.batch_size=512 --set training.steps=4000 --set training.validate_every=500 "$@"
)
stage() {
  local name=$1 records=$2 finished=$runs/$1-gpu.finished
  shift 2
  [ ! -f "$finished" ] || return 0 # while another was cut short
  "$scripts/train_stage.sh" "$name" "$minutes" "$teacher" "$records" "$@" "${options[@]}" \
    >>"$runs/$name-gpu.log" 2>&1 || { tail -n 5 "$runs/$name-gpu.log" >&2; return 1; }
  touch "$finished"
}

echo "Progress is in $runs/*-gpu.log"
stage go19 "$professional" &
stage value19 "$professional" &
stage go9 "$cgos" --set record_share=0.65 --set result_share=0.7 --set training.value_weight=2.5 &
wait
[ "$(find "$runs" -maxdepth 1 -name '*-gpu.finished' | wc -l)" -eq 3 ]
rm "$runs"/*-gpu.finished
tail -qn 1 "$runs"/*-gpu.log
