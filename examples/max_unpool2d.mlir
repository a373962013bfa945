// MaxUnpool2d with a 2 by 2 window: each 8 by 8 plane becomes 16 by 16, with every value back where
// max pooling found it, and zeros elsewhere. An index is an i64 that counts within its plane.
//
// --check warns that Atlas A2 has no scatter; the run still passes.
//
// RUN: %python -m example_answers max_unpool2d %t
// DEFINE: %{run} = piton-run %s --blocks=2 --input=%t/pooled.npy --input=%t/indices.npy \
// DEFINE:   --input=%t/blank.npy --expect=%t/unpooled.npy
// RUN: %{run}
// RUN: %{run} --check

!values = !lt.tensor<64xf32, vecin>
!indices = !lt.tensor<64xi64, vecin>
!offsets = !lt.tensor<64xi32, veccalc>
!plane = !lt.tensor<256xf32, vecout>

func.func @main(%x: memref<?xf32>, %where: memref<?xi64>, %y: memref<?xf32> {piton.out}) {
  %pooled_size = arith.constant 64 : index
  %growth = arith.constant 4 : index
  %width = arith.constant 4 : i32
  %zero = arith.constant 0.0 : f32
  %length = lt.get_size %x : memref<?xf32> -> index
  %values = lt.alloc : !values
  %indices = lt.alloc : !indices
  %offsets = lt.alloc : !offsets
  %plane = lt.alloc : !plane

  %block = lt.get_block_idx : index
  %blocks = lt.get_block_num : index
  %first = arith.muli %block, %pooled_size : index
  %step = arith.muli %blocks, %pooled_size : index
  scf.for %at = %first to %length step %step {
    %x_plane = lt.slice %x offset(%at) : memref<?xf32> -> memref<64xf32>
    %where_plane = lt.slice %where offset(%at) : memref<?xi64> -> memref<64xi64>
    lt.data_copy %values, %x_plane count(64) : !values, memref<64xf32>
    lt.data_copy %indices, %where_plane count(64) : !indices, memref<64xi64>

    // scatter takes 32-bit offsets in bytes. One that points outside the plane is a bounds fault.
    lt.cast %offsets, %indices round(none) count(64) : !offsets, !indices
    lt.muls %offsets, %offsets, %width count(64) : !offsets, !offsets, i32
    lt.duplicate %plane, %zero count(256) : !plane, f32
    lt.scatter %plane, %values, %offsets count(64) : !plane, !values, !offsets

    %y_at = arith.muli %at, %growth : index
    %y_plane = lt.slice %y offset(%y_at) : memref<?xf32> -> memref<256xf32>
    lt.data_copy %y_plane, %plane count(256) : memref<256xf32>, !plane
  }
  return
}
