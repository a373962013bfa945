#!/usr/bin/env bash
# Runs kernel.mlir, in whatever form it arrives on standard input, and checks its answers.
set -euo pipefail

lanes=21 x=() y=() sum=0
for ((i = 0; i < 192; i++)); do
  x[i]=$((i - 50))
  y[i]=$((2 * x[i] + (i % 64 < lanes)))
  sum=$((sum + y[i]))
done
exec piton-run - "--input=192xf32=${x[*]}" "--input=index=$lanes" \
  "--expect=f32=$sum" "--expect=192xf32=${y[*]}" --rtol=0 --atol=0 "$@"
