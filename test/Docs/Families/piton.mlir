// An example for each family of `piton` ops, which utils/tidy_reference.py puts in the reference.
// RUN: piton-opt %s --split-input-file -o /dev/null

// -----
// KernelOps.td: Kernels

piton.kernel private @exp(%x: tensor<8xf32>, %out: tensor<8xf32>) -> tensor<8xf32>
    attributes {schedule = #piton.schedule<elementwise, tile = [1, 8]>} {
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%x : tensor<8xf32>) outs(%out : tensor<8xf32>) {
  ^bb0(%element: f32, %old: f32):
    %exp = math.exp %element : f32
    linalg.yield %exp : f32
  } -> tensor<8xf32>
  piton.kernel_yield %y : tensor<8xf32>
}

func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %y = piton.dispatch @exp ins(%x : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----
// LayerOps.td: Layers of models

// Puts a row and a column of zeros on each side of an image, and takes it to Winograd's planes.
func.func @planes(%x: tensor<1x4x4x8xf32>) -> tensor<36x1x1x1x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x6x6x8xf32>
  %wide = piton.pad %x at [0, 1, 1, 0] with %zero into %empty
      : tensor<1x4x4x8xf32>, f32 into tensor<1x6x6x8xf32>
  %y = piton.winograd input %wide tile 4 : tensor<1x6x6x8xf32> -> tensor<36x1x1x1x8xf32>
  return %y : tensor<36x1x1x1x8xf32>
}

// -----
// TensorOps.td: Shapes and windows

// Sees x as a matrix, and adds it to every other row of the base.
func.func @add_to_even_rows(%x: tensor<8xf32>, %base: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %rows = piton.reshape %x : tensor<8xf32> -> tensor<2x4xf32>
  %y = piton.add_slice %rows to %base[%c0, %c0] [%c2, %c1] : tensor<2x4xf32> to tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// -----
// TensorOps.td: Ops that work in order

// Puts three steps at their places among zeros, and gives the running sums.
func.func @staircase(%steps: tensor<3xf32>, %places: tensor<3xi32>) -> tensor<8xf32> {
  %spread = piton.scatter %steps at %places axis 0 batch_axes 0
      : tensor<3xf32>, tensor<3xi32> -> tensor<8xf32>
  %y = piton.scan %spread axis 0 : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----
// TensorOps.td: Stacks

// Gives x back.
func.func @save_and_restore(%x: tensor<4xf32>) -> tensor<4xf32> {
  %none = piton.empty_stack : !piton.stack<tensor<4xf32>>
  %one = piton.push %none, %x : !piton.stack<tensor<4xf32>>
  %rest, %top = piton.pop %one : !piton.stack<tensor<4xf32>>
  return %top : tensor<4xf32>
}

// -----
// TensorOps.td: Tensors and the runtime

// Keeps the time of the call in variable 0.
func.func @note_the_time() {
  %now = piton.invoke "timestamp" []() : () -> tensor<f64>
  piton.assign_variable 0, %now : tensor<f64>
  return
}

// -----
// PitonOps.td: Loops over lanes

// Writes the squares of n elements, and gives their sum.
func.func @squares(%from: !piton.buffer, %to: !piton.buffer, %n: i64) -> f32 {
  %c0 = arith.constant 0 : i64
  %sum = piton.lanes %n reduce ["add"] -> f32 {
    %x = piton.read %from[%c0] : f32
    %square = arith.mulf %x, %x : f32
    piton.write %square, %to[%c0] : f32
    piton.yield %square : f32
  }
  return %sum : f32
}

// -----
// TileOps.td: Tiles

// Transposes a dense matrix of 16 by 16, whose rows take 64 bytes, as four squares of 8 by 8.
func.func @transpose(%from: !piton.buffer, %to: !piton.buffer) {
  %c16 = arith.constant 16 : i64
  %c64 = arith.constant 64 : i64
  piton.transpose_tile %c16 by %c16 of f32 from(%from, %c64) to(%to, %c64) side 8
  return
}

// -----
// PitonOps.td: Buffers

// Copies the last 8 elements of x, which start at byte 32, into a new buffer.
func.func @second_half(%x: memref<16xf32>) {
  %c0 = arith.constant 0 : i64
  %c32 = arith.constant 32 : i64
  %from = piton.address %x : memref<16xf32>
  %to = piton.alloc %c32
  %elements = piton.load %from[%c32] -> vector<8xf32>
  piton.store %elements : vector<8xf32>, %to[%c0]
  return
}

// -----
// PitonOps.td: Arithmetic

// Keeps a finite number within the range of f16.
func.func @to_half(%x: f32) -> f16 {
  %clamped = piton.saturate %x, 65504.0 : f32
  %y = arith.truncf %clamped : f32 to f16
  return %y : f16
}

// -----
// PitonOps.td: The runtime

func.func @check_index(%index: i64, %length: i64) {
  %fits = arith.cmpi ult, %index, %length : i64
  piton.guard %fits "bounds" "has the index {0}" "the length is {1}" with %index, %length
  return
}

// -----
// LocalOps.td: Tiles in local memory

// Sums each of 16 rows of 100 elements, which start 104 elements apart.
func.func private @row_sums(%sums: !lt.tensor<64xf32, veccalc>, %x: !lt.tensor<1664xf32, vecin>) {
  %c16 = arith.constant 16 : index
  %c100 = arith.constant 100 : index
  %c104 = arith.constant 104 : index
  piton.local_fold <add> %sums from %x axis 1 shape(%c16, %c100) pitch(%c104) within(16, 104)
      : !lt.tensor<64xf32, veccalc>, !lt.tensor<1664xf32, vecin>
  return
}
