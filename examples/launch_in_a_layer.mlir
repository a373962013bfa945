// softmax(leaky_relu(x @ w)), where an lt kernel does the leaky ReLU and nd ops do the rest.
//
// RUN: %python -m example_answers launch_in_a_layer %t
// DEFINE: %{run} = piton-run %s --input=%t/x.npy --input=%t/w.npy --expect=%t/y.npy --rtol=1e-4
// RUN: %{run}
// RUN: %{run} --check

!global = memref<256xf32>
!part = memref<64xf32>
!tile = !lt.tensor<64xf32, veccalc>

// Each of four blocks takes 64 elements.
func.func private @leaky_relu(%x: !global, %slope: f32, %y: !global {piton.out}) {
  %length = arith.constant 64 : index
  %block = lt.get_block_idx : index
  %start = arith.muli %block, %length : index
  %from = lt.slice %x offset(%start) : !global -> !part
  %to = lt.slice %y offset(%start) : !global -> !part
  %t = lt.alloc : !tile
  lt.data_copy %t, %from count(64) : !tile, !part
  lt.leaky_relu %t, %t, %slope count(64) : !tile, !tile, f32
  lt.data_copy %to, %t count(64) : !part, !tile
  return
}

!scores = tensor<16x16xf32>

func.func @main(%x: tensor<16x8xf32>, %w: tensor<8x16xf32>) -> !scores {
  %slope = arith.constant dense<0.1> : tensor<f32>
  %product = nd.matmul %x, %w : (tensor<16x8xf32>, tensor<8x16xf32>) -> !scores
  // The kernel sees the matrix flattened, and the rank-0 tensor as a scalar. Its output has no
  // operand here, so it starts as zeros.
  %active = nd.launch %product, %slope {kernel = @leaky_relu, blocks = 4}
      : (!scores, tensor<f32>) -> !scores
  %y = nd.softmax %active : (!scores) -> !scores
  return %y : !scores
}
