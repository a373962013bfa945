// `tosa` on floats, with answers worked out from the ops' definitions.
//
// DEFINE: %{run} = %both_levels %s --guard-pages --entry
// RUN: %{run}=broadcast --input=2x1xf32=1,2 --input=1x3xf32=10,20,30 \
// RUN:   --expect=2x3xf32=11,21,25,12,22,25
// RUN: %{run}=conv2d --input=1x2x2x1xf32=1,2,3,4 --expect=1x2x2x1xf32=1000.5,2100.5,3010.5,4321.5
// RUN: %{run}=transpose_conv2d --input=1x1x2x1xf32=1,2 --expect=1x1x5x1xf32=1,10,102,20,200
// RUN: %{run}=transpose_conv2d_by_one --input=1x1x2x1xf32=1,2 --expect=1x1x4x1xf32=1,12,120,200
// RUN: %{run}=pools --input=1x2x2x1xf32=1,2,3,6 \
// RUN:   --expect=1x2x2x1xf32=1,1.5,2,3 --expect=1x1x1x1xf32=6
// RUN: %{run}=reductions --input=2x3xf32=1,9,2,7,7,0 --expect=2x1xf32=12,14 --expect=2xi32=1,0
// RUN: %{run}=moves --input=2x3xf32=1,2,3,4,5,6 --expect=6xf32=5,2,6,3,0,0
// RUN: %{run}=scatter --input=1x3x2xf32=1,2,3,4,5,6 --input=1x2xi32=2,0 \
// RUN:   --expect=1x2x2xf32=5,6,1,2 --expect=1x3x2xf32=-1,-2,3,4,-5,-6

!row = tensor<1xf32>

func.func @broadcast(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %sum = tosa.add %x, %y : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %z = tosa.clamp %sum {min_val = 0.0 : f32, max_val = 25.0 : f32}
      : (tensor<?x?xf32>) -> tensor<?x?xf32>
  return %z : tensor<?x?xf32>
}

!image = tensor<1x2x2x1xf32>
func.func @conv2d(%x: !image) -> !image {
  %w = "tosa.const"() {values = dense<[[[[1.0], [10.0]], [[100.0], [1000.0]]]]> : !image}
      : () -> !image
  %bias = "tosa.const"() {values = dense<0.5> : !row} : () -> !row
  %zero = "tosa.const"() {values = dense<0.0> : !row} : () -> !row
  %y = tosa.conv2d %x, %w, %bias, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 1, 0>,
       stride = array<i64: 1, 1>} : (!image, !image, !row, !row, !row) -> !image
  return %y : !image
}

!pair = tensor<1x1x2x1xf32>
!taps = tensor<1x1x3x1xf32>
func.func @transpose_conv2d(%x: !pair) -> tensor<1x1x5x1xf32> {
  %w = "tosa.const"() {values = dense<[[[[1.0], [10.0], [100.0]]]]> : !taps} : () -> !taps
  %zero = "tosa.const"() {values = dense<0.0> : !row} : () -> !row
  %y = tosa.transpose_conv2d %x, %w, %zero, %zero, %zero
      {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>}
      : (!pair, !taps, !row, !row, !row) -> tensor<1x1x5x1xf32>
  return %y : tensor<1x1x5x1xf32>
}

func.func @transpose_conv2d_by_one(%x: !pair) -> tensor<1x1x4x1xf32> {
  %w = "tosa.const"() {values = dense<[[[[1.0], [10.0], [100.0]]]]> : !taps} : () -> !taps
  %zero = "tosa.const"() {values = dense<0.0> : !row} : () -> !row
  %y = tosa.transpose_conv2d %x, %w, %zero, %zero, %zero
      {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (!pair, !taps, !row, !row, !row) -> tensor<1x1x4x1xf32>
  return %y : tensor<1x1x4x1xf32>
}

// An average does not count the padding.
func.func @pools(%x: !image) -> (!image, tensor<1x1x1x1xf32>) {
  %zero = "tosa.const"() {values = dense<0.0> : !row} : () -> !row
  %means = tosa.avg_pool2d %x, %zero, %zero
      {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 1, 0>,
       stride = array<i64: 1, 1>} : (!image, !row, !row) -> !image
  %peak = tosa.max_pool2d %x
      {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (!image) -> tensor<1x1x1x1xf32>
  return %means, %peak : !image, tensor<1x1x1x1xf32>
}

func.func @reductions(%x: tensor<?x3xf32>) -> (tensor<?x1xf32>, tensor<?xi32>) {
  %sums = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<?x3xf32>) -> tensor<?x1xf32>
  %places = tosa.argmax %x {axis = 1 : i32} : (tensor<?x3xf32>) -> tensor<?xi32>
  return %sums, %places : tensor<?x1xf32>, tensor<?xi32>
}

!square = tensor<2x2xf32>
func.func @moves(%x: tensor<2x3xf32>) -> tensor<6xf32> {
  %start = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<2> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.const_shape {values = dense<4> : tensor<1xindex>} : () -> !tosa.shape<1>
  %ends = tosa.const_shape {values = dense<[0, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %zero = "tosa.const"() {values = dense<0.0> : !row} : () -> !row
  %part = tosa.slice %x, %start, %size
      : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> !square
  %flipped = tosa.reverse %part {axis = 0 : i32} : (!square) -> !square
  %turned = tosa.transpose %flipped {perms = array<i32: 1, 0>} : (!square) -> !square
  %line = tosa.reshape %turned, %flat : (!square, !tosa.shape<1>) -> tensor<4xf32>
  %y = tosa.pad %line, %ends, %zero : (tensor<4xf32>, !tosa.shape<2>, !row) -> tensor<6xf32>
  return %y : tensor<6xf32>
}

!table = tensor<1x3x2xf32>
!rows = tensor<1x2x2xf32>
func.func @scatter(%x: !table, %places: tensor<1x2xi32>) -> (!rows, !table) {
  %zero = "tosa.const"() {values = dense<0.0> : !row} : () -> !row
  %found = tosa.gather %x, %places : (!table, tensor<1x2xi32>) -> !rows
  %negated = tosa.negate %found, %zero, %zero : (!rows, !row, !row) -> !rows
  %y = tosa.scatter %x, %places, %negated : (!table, tensor<1x2xi32>, !rows) -> !table
  return %found, %y : !rows, !table
}
