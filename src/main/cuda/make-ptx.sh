#!/usr/bin/env bash
# Compiles gather.cu to the PTX that the jar ships, or to the file given. Needs nvcc but no GPU.
set -euo pipefail
here=$(dirname "$0")
ptx=${1:-$here/../resources/dev/tensormark/workload/array/gather.ptx}

# nvcc stamps its own version, which older drivers refuse. ptxas then proves that the code needs nothing newer.
nvcc --ptx "$here/gather.cu" -o - |
  sed -e '/^\/\//d' -e 's/^\.version .*/.version 6.0/' -e 's/^\.target .*/.target sm_50/' | cat -s >"$ptx"
ptxas --gpu-name sm_75 --output-file /dev/null "$ptx"
