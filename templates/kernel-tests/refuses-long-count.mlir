// A count that fills the tile is fine, and a longer one is a fault at the copy.
//
// RUN: piton-run "%s" --input=128xf32=1 --input=index=64
// RUN: not piton-run "%s" --input=128xf32=1 --input=index=72 2>&1 | FileCheck "%s"

!tile = !lt.tensor<64xf32, vecin>

func.func @load(%x: memref<128xf32>, %n: index) {
  %t = lt.alloc : !tile
  // CHECK: error: 'lt.data_copy' op writes up to element 71 {{.*}} [bounds fault
  lt.data_copy %t, %x count(%n) : !tile, memref<128xf32>
  return
}
