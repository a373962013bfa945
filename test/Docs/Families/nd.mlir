// An example for each family of `nd` ops, which utils/tidy_reference.py puts in the reference.
// RUN: piton-opt %s --split-input-file --piton-cpu-pipeline -o /dev/null

// -----
// ArrayOps.td: Making tensors

// Gives 0, 1, ..., n - 1.
func.func @count(%n: tensor<i32>) -> tensor<?xi32> {
  %numbers = nd.range %n : (tensor<i32>) -> tensor<?xi32>
  return %numbers : tensor<?xi32>
}

// -----
// ArrayOps.td: Random numbers

// Gives other noise for each step, and the same whenever that step comes again.
func.func @noise(%key_and_step: tensor<2xi64>) -> tensor<4x8xf32> {
  %shape = arith.constant dense<[4, 8]> : tensor<2xi32>
  %noise = nd.random_normal %shape, %key_and_step : (tensor<2xi32>, tensor<2xi64>) -> tensor<4x8xf32>
  return %noise : tensor<4x8xf32>
}

// -----
// ArrayOps.td: Shapes

// Lists the elements column by column.
func.func @by_columns(%x: tensor<2x3xf32>) -> tensor<6xf32> {
  %flat = arith.constant dense<[-1]> : tensor<1xi32>
  %columns = nd.transpose %x : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %y = nd.reshape %columns, %flat : (tensor<3x2xf32>, tensor<1xi32>) -> tensor<6xf32>
  return %y : tensor<6xf32>
}

// -----
// ArrayOps.td: Joining, splitting and repeating

func.func @swap_halves(%x: tensor<8xf32>) -> tensor<8xf32> {
  %first, %second = nd.split %x : (tensor<8xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  %y = nd.concat %second, %first {axis = 0} : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----
// ArrayOps.td: Indexing

// Gives table[ids][:, ::2].
func.func @look_up(%table: tensor<100x8xf32>, %ids: tensor<?xi32>) -> tensor<?x4xf32> {
  %rows = nd.gather %table, %ids : (tensor<100x8xf32>, tensor<?xi32>) -> tensor<?x8xf32>
  %y = nd.strided_slice %rows {index = ":, ::2"} : (tensor<?x8xf32>) -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

// -----
// ArrayOps.td: Ordering

func.func @best_three(%scores: tensor<?xf32>) -> (tensor<3xf32>, tensor<3xi32>) {
  %k = arith.constant dense<3> : tensor<i32>
  %best, %places = nd.top_k %scores, %k : (tensor<?xf32>, tensor<i32>) -> (tensor<3xf32>, tensor<3xi32>)
  return %best, %places : tensor<3xf32>, tensor<3xi32>
}

// -----
// ElementwiseOps.td: Arithmetic

// The bias is broadcast to each row.
func.func @add_bias(%x: tensor<?x4xf32>, %bias: tensor<4xf32>) -> tensor<?x4xf32> {
  %y = nd.add %x, %bias : (tensor<?x4xf32>, tensor<4xf32>) -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

// -----
// ElementwiseOps.td: Functions

func.func @softplus(%x: tensor<8xf32>) -> tensor<8xf32> {
  %exp = nd.exp %x : (tensor<8xf32>) -> tensor<8xf32>
  %y = nd.log1p %exp : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----
// ElementwiseOps.td: Tests and choices

// Only a NaN differs from itself.
func.func @replace_nan(%x: tensor<8xf32>, %default: tensor<f32>) -> tensor<8xf32> {
  %is_nan = nd.not_equal %x, %x : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
  %y = nd.select %is_nan, %default, %x : (tensor<8xi1>, tensor<f32>, tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----
// MathOps.td: Complex numbers

func.func @magnitude(%re: tensor<8xf32>, %im: tensor<8xf32>) -> tensor<8xf32> {
  %z = nd.complex %re, %im : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xcomplex<f32>>
  %y = nd.abs %z : (tensor<8xcomplex<f32>>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----
// MathOps.td: Made of element-wise ops

func.func @activate(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = nd.leaky_relu %x {alpha = 0.1 : f32} : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----
// MathOps.td: Reductions

func.func @row_means(%x: tensor<4x?xf32>) -> tensor<4x1xf32> {
  %y = nd.reduce_mean %x {axis = array<i64: -1>, keepdims = true} : (tensor<4x?xf32>) -> tensor<4x1xf32>
  return %y : tensor<4x1xf32>
}

// -----
// MathOps.td: Linear algebra

// Multiplies q by the transpose of k.
func.func @scores(%q: tensor<4x8xf32>, %k: tensor<6x8xf32>) -> tensor<4x6xf32> {
  %y = nd.matmul %q, %k {transpose_b = true} : (tensor<4x8xf32>, tensor<6x8xf32>) -> tensor<4x6xf32>
  return %y : tensor<4x6xf32>
}

// -----
// MathOps.td: Pooling

func.func @halve(%image: tensor<3x8x8xf32>) -> tensor<3x4x4xf32> {
  %y, %winners = nd.max_pool2d %image {kernel_size = array<i64: 2>}
      : (tensor<3x8x8xf32>) -> (tensor<3x4x4xf32>, tensor<3x4x4xi64>)
  return %y : tensor<3x4x4xf32>
}

// -----
// NetworkOps.td: Convolutions

// A layer that halves the height and the width.
func.func @layer(%x: tensor<?x28x28x3xf32>, %w: tensor<3x3x3x8xf32>) -> tensor<?x14x14x8xf32> {
  %y = nd.conv2d %x, %w {padding = "SAME"} : (tensor<?x28x28x3xf32>, tensor<3x3x3x8xf32>)
  %z = nd.avg_pool %y {ksize = array<i64: 2>, strides = array<i64: 2>} : (tensor<?x28x28x8xf32>)
  return %z : tensor<?x14x14x8xf32>
}

// -----
// ProgramOps.td: Checks and the host

func.func @check_and_show(%x: tensor<?xf32>, %limit: tensor<f32>) {
  nd.assert_less %x, %limit {message = "x is too large"} : (tensor<?xf32>, tensor<f32>) -> ()
  nd.print %x {message = "x is"} : (tensor<?xf32>) -> ()
  return
}

// -----
// ProgramOps.td: Control flow

func.func @negate_if(%flip: tensor<i1>, %x: tensor<8xf32>) -> tensor<8xf32> {
  %y = nd.cond %flip ({
    %negated = nd.negative %x : (tensor<8xf32>) -> tensor<8xf32>
    nd.yield %negated : tensor<8xf32>
  }, {
    nd.yield %x : tensor<8xf32>
  }) : (tensor<i1>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----
// ProgramOps.td: Variables

nd.variable @total = dense<0.0> : tensor<f32>

// Gives the sum of what all calls so far were given.
func.func @accumulate(%x: tensor<f32>) -> tensor<f32> {
  nd.assign_add %x {variable = @total} : (tensor<f32>) -> ()
  %total = nd.read {variable = @total} : () -> tensor<f32>
  return %total : tensor<f32>
}

// -----
// ProgramOps.td: Gradients

// Gives cos(x), as the slope of sin(x).
func.func @slope(%x: tensor<8xf32>) -> tensor<8xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<8xf32>) -> ()
    %sin = nd.sin %x : (tensor<8xf32>) -> tensor<8xf32>
    nd.yield %sin : tensor<8xf32>
  }) : () -> (!nd.tape, tensor<8xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %dx : tensor<8xf32>
}

// -----
// StructuredOps.td: Ragged tensors

// The values [1, 2, 3] with the lengths [2, 0, 1] give [3, 0, 3].
func.func @sum_runs(%values: tensor<?xf32>, %lengths: tensor<?xi64>) -> tensor<?xf32> {
  %rows = nd.ragged_from_row_lengths %values, %lengths : (tensor<?xf32>, tensor<?xi64>) -> !nd.ragged<f32>
  %sums = nd.ragged_reduce %rows {kind = "sum"} : (!nd.ragged<f32>) -> tensor<?xf32>
  return %sums : tensor<?xf32>
}

// -----
// StructuredOps.td: Sparse tensors

// Multiplies by only those elements of a that are not zero.
func.func @product(%a: tensor<4x4xf32>, %b: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %sparse = nd.sparse_from_dense %a : (tensor<4x4xf32>) -> !nd.sparse<4x4xf32>
  %y = nd.sparse_dense_matmul %sparse, %b : (!nd.sparse<4x4xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// -----
// CoreOps.td: Core operations

// --nd-decompose makes these ops, and only a module that is already guarded may hold them.
module attributes {piton.guarded} {
  // Each row of the result has the column sums of x. `sizes` has a value for each `?` of a result.
  func.func @column_sums(%x: tensor<4x8xf32>, %rows: i64) -> tensor<?x8xf32> {
    %sums = nd.core.reduce <add> %x axes [0] : tensor<4x8xf32> -> tensor<8xf32>
    %y = nd.core.broadcast %sums stretched [] sizes(%rows) : tensor<8xf32> -> tensor<?x8xf32>
    return %y : tensor<?x8xf32>
  }
}
