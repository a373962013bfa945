// 64 tiles of f16, which most CPUs must convert to f32 and back.
!data = memref<131072xf16>
!tile = memref<2048xf16>
!in = !lt.tensor<2048xf16, vecin>
!out = !lt.tensor<2048xf16, vecout>

func.func @leaky_relu_f16(%input: !data, %output: !data {piton.out}) {
  %first = arith.constant 0 : index
  %step = arith.constant 2048 : index
  %end = arith.constant 131072 : index
  %slope = arith.constant 0.1 : f16
  %x = lt.alloc : !in
  %y = lt.alloc : !out
  scf.for %start = %first to %end step %step {
    %source = lt.slice %input offset(%start) : !data -> !tile
    lt.data_copy %x, %source count(2048) : !in, !tile
    lt.leaky_relu %y, %x, %slope mask(128) repeat(16) : !out, !in, f16
    %target = lt.slice %output offset(%start) : !data -> !tile
    lt.data_copy %target, %y count(2048) : !tile, !out
  }
  return
}
