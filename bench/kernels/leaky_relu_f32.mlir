// One tile that stays in the L1 cache, so the cost of a call shows.
!data = memref<4096xf32>
!in = !lt.tensor<4096xf32, vecin>
!out = !lt.tensor<4096xf32, vecout>

func.func @leaky_relu_f32(%input: !data, %output: !data {piton.out}) {
  %slope = arith.constant 0.1 : f32
  %x = lt.alloc : !in
  %y = lt.alloc : !out
  lt.data_copy %x, %input count(4096) : !in, !data
  lt.leaky_relu %y, %x, %slope mask(64) repeat(64) : !out, !in, f32
  lt.data_copy %output, %y count(4096) : !data, !out
  return
}
