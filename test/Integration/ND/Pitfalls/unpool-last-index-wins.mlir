// RUN: %both_levels %s --input=1x1x2xf32=5,7 --input=1x1x2xi64=0 --expect=1x1x2xf32=7,0 --threads=1
// RUN: %both_levels %s --input=1x1x2xf32=5,7 --input=1x1x2xi64=0 --expect=1x1x2xf32=7,0 --threads=4
//
// Enough elements to be worth sharing out among threads, all aimed at one place in each plane.
// RUN: %python -c 'import numpy as n; x = n.arange(2**20, dtype="f4").reshape(4, 512, 512); n.save("%t.x", x); \
// RUN:   y = 0 * x; y[:, 0, 0] = x[:, -1, -1]; n.save("%t.y", y)'
// RUN: piton-run %s --input=%t.x.npy --input=4x512x512xi64=0 --expect=%t.y.npy --threads=7

!planes = tensor<?x?x?xf32>

func.func @main(%x: !planes, %at: tensor<?x?x?xi64>) -> !planes {
  %y = nd.max_unpool2d %x, %at {kernel_size = array<i64: 1>} : (!planes, tensor<?x?x?xi64>) -> !planes
  return %y : !planes
}
