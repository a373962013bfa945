#!/usr/bin/env bash
# Runs nd-program.mlir, in whatever form it arrives on standard input, and checks its answers.
set -euo pipefail

x=() dx=() twice=()
for ((i = 0; i < 8; i++)); do
  w=$((i + 1))
  x[i]=$((i - 3))
  dx[i]=$((3 * w * x[i] ** 2))
  twice[i]=$((2 * (w - x[i] ** 3)))
done
exec piton-run - "--input=8xf32=${x[*]}" --input=i32=3 \
  "--expect=8xf32=${dx[*]}" "--expect=8xf32=${twice[*]}" --rtol=0 --atol=0 "$@"
