// `tosa` on integers with zero points, with answers worked out from the ops' definitions.
//
// DEFINE: %{run} = %both_levels %s --guard-pages --entry
// RUN: %{run}=matmul --input=1x2x2xi8=127,-128,3,4 --expect=1x2x2xi32=15609,-16650,273,-234
// RUN: %{run}=conv2d --input=1x1x2x1xi8=100,-100 --expect=1x1x2x1xi32=-8903,21607
// RUN: %{run}=rescale --input=4xi32=6,-6,5,1000 --expect=4xi8=12,9,11,127
// RUN: %{run}=from_unsigned --input=3xui8=0,128,255 --expect=3xi8=-128,0,127
// RUN: %{run}=to_unsigned --input=3xi8=-128,0,127 --expect=3xui8=0,128,255
// RUN: %{run}=casts --input=4xf32=2.5,-3.5,1e10,-1e10 \
// RUN:   --expect=4xi8=2,-4,127,-128 --expect=4xi32=2,-4,2147483647,-2147483648
// RUN: %{run}=rounding_shift --input=4xi32=5,-5,7,7 --input=4xi32=1,1,0,2 --expect=4xi32=3,-2,7,2

!byte = tensor<1xi8>
!word = tensor<1xi32>

// (x - 1) times (x + 2).
func.func @matmul(%x: tensor<1x2x2xi8>) -> tensor<1x2x2xi32> {
  %left = "tosa.const"() {values = dense<1> : !byte} : () -> !byte
  %right = "tosa.const"() {values = dense<-2> : !byte} : () -> !byte
  %y = tosa.matmul %x, %x, %left, %right
      : (tensor<1x2x2xi8>, tensor<1x2x2xi8>, !byte, !byte) -> tensor<1x2x2xi32>
  return %y : tensor<1x2x2xi32>
}

// Less their zero points, the padded input is [0, 90, -110] and the weights are [119, -99].
!pair = tensor<1x1x2x1xi8>
func.func @conv2d(%x: !pair) -> tensor<1x1x2x1xi32> {
  %w = "tosa.const"() {values = dense<[[[[118], [-100]]]]> : !pair} : () -> !pair
  %bias = "tosa.const"() {values = dense<7> : !word} : () -> !word
  %x_zero = "tosa.const"() {values = dense<10> : !byte} : () -> !byte
  %w_zero = "tosa.const"() {values = dense<-1> : !byte} : () -> !byte
  %y = tosa.conv2d %x, %w, %bias, %x_zero, %w_zero
      {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 0>,
       stride = array<i64: 1, 1>} : (!pair, !pair, !word, !byte, !byte) -> tensor<1x1x2x1xi32>
  return %y : tensor<1x1x2x1xi32>
}

// A quarter, with halves rounded up, plus 10.
func.func @rescale(%x: tensor<4xi32>) -> tensor<4xi8> {
  %factor = "tosa.const"() {values = dense<0x40000000> : !word} : () -> !word
  %shift = "tosa.const"() {values = dense<32> : !byte} : () -> !byte
  %from = "tosa.const"() {values = dense<0> : !word} : () -> !word
  %to = "tosa.const"() {values = dense<10> : !byte} : () -> !byte
  %y = tosa.rescale %x, %factor, %shift, %from, %to
      {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false,
       output_unsigned = false} : (tensor<4xi32>, !word, !byte, !word, !byte) -> tensor<4xi8>
  return %y : tensor<4xi8>
}

func.func @from_unsigned(%x: tensor<3xui8>) -> tensor<3xi8> {
  %factor = "tosa.const"() {values = dense<0x40000000> : !word} : () -> !word
  %shift = "tosa.const"() {values = dense<30> : !byte} : () -> !byte
  %from = "tosa.const"() {values = dense<0> : !byte} : () -> !byte
  %to = "tosa.const"() {values = dense<-128> : !byte} : () -> !byte
  %y = tosa.rescale %x, %factor, %shift, %from, %to
      {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true,
       output_unsigned = false} : (tensor<3xui8>, !word, !byte, !byte, !byte) -> tensor<3xi8>
  return %y : tensor<3xi8>
}

func.func @to_unsigned(%x: tensor<3xi8>) -> tensor<3xui8> {
  %factor = "tosa.const"() {values = dense<0x40000000> : !word} : () -> !word
  %shift = "tosa.const"() {values = dense<30> : !byte} : () -> !byte
  %from = "tosa.const"() {values = dense<-128> : !byte} : () -> !byte
  %to = "tosa.const"() {values = dense<0> : !byte} : () -> !byte
  %y = tosa.rescale %x, %factor, %shift, %from, %to
      {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false,
       output_unsigned = true} : (tensor<3xi8>, !word, !byte, !byte, !byte) -> tensor<3xui8>
  return %y : tensor<3xui8>
}

func.func @casts(%x: tensor<4xf32>) -> (tensor<4xi8>, tensor<4xi32>) {
  %narrow = tosa.cast %x : (tensor<4xf32>) -> tensor<4xi8>
  %wide = tosa.cast %x : (tensor<4xf32>) -> tensor<4xi32>
  return %narrow, %wide : tensor<4xi8>, tensor<4xi32>
}

// For a distance of 0, the lowering shifts by -1 too, and drops that result.
!v = tensor<4xi32>
func.func @rounding_shift(%x: !v, %n: !v) -> !v {
  %y = tosa.arithmetic_right_shift %x, %n {round = true} : (!v, !v) -> !v
  return %y : !v
}
