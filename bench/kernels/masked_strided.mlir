// Leaky ReLU of the even lanes of the even data blocks. The output's odd lanes keep their values.
!wide = memref<131072xf16>
!data = memref<65536xf16>
!wide_tile = memref<4096xf16>
!tile = memref<2048xf16>
!in = !lt.tensor<4096xf16, vecin>
!out = !lt.tensor<2048xf16, vecout>

func.func @masked_strided(%input: !wide, %output: !data {piton.out}) {
  %first = arith.constant 0 : index
  %step = arith.constant 2048 : index
  %end = arith.constant 65536 : index
  %two = arith.constant 2 : index
  %slope = arith.constant 0.1 : f16
  %x = lt.alloc : !in
  %y = lt.alloc : !out
  scf.for %start = %first to %end step %step {
    %wide_start = arith.muli %start, %two : index
    %source = lt.slice %input offset(%wide_start) : !wide -> !wide_tile
    %target = lt.slice %output offset(%start) : !data -> !tile
    lt.data_copy %x, %source count(4096) : !in, !wide_tile
    lt.data_copy %y, %target count(2048) : !out, !tile
    lt.leaky_relu %y, %x, %slope mask_bits(0x5555555555555555, 0x5555555555555555)
        repeat(16) strides(1, 2, 8, 16) : !out, !in, f16
    lt.data_copy %target, %y count(2048) : !tile, !out
  }
  return
}
