// RUN: %both_levels %s --entry=functions --input=3xf64=-8,0.5,10 --rtol=1e-13 --atol=0 \
// RUN:   --expect=3xf64=-2,0.7937005259840998,2.154434690031884 \
// RUN:   --expect=3xf64=2,0.4795001221869535,2.088487583762545e-45
// RUN: %both_levels %s --entry=odd_power --input=2xf32=-1 --input=2xi64=9007199254740993,9007199254740992 \
// RUN:   --expect=2xf32=-1,1
// RUN: %both_levels %s --entry=wide_sum --input=1x1x3xi16=32767 --expect=1x1x1xi64=3221028867
// RUN: %both_levels %s --entry=global --expect=f32=2

!v = tensor<3xf64>
func.func @functions(%x: !v) -> (!v, !v) {
  %root = math.cbrt %x : !v
  %tail = math.erfc %x : !v
  return %root, %tail : !v, !v
}

func.func @odd_power(%x: tensor<2xf32>, %n: tensor<2xi64>) -> tensor<2xf32> {
  %y = math.fpowi %x, %n : tensor<2xf32>, tensor<2xi64>
  return %y : tensor<2xf32>
}

func.func @wide_sum(%x: tensor<1x1x3xi16>) -> tensor<1x1x1xi48> {
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi16>} : () -> tensor<1xi16>
  %column = tosa.transpose %x {perms = array<i32: 0, 2, 1>} : (tensor<1x1x3xi16>) -> tensor<1x3x1xi16>
  %y = tosa.matmul %x, %column, %zero, %zero
      : (tensor<1x1x3xi16>, tensor<1x3x1xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x1x1xi48>
  return %y : tensor<1x1x1xi48>
}

memref.global constant @pair : memref<2xf32> = dense_resource<one_and_two>
func.func @global() -> f32 {
  %one = arith.constant 1 : index
  %pair = memref.get_global @pair : memref<2xf32>
  %y = memref.load %pair[%one] : memref<2xf32>
  return %y : f32
}

{-# dialect_resources: {builtin: {one_and_two: "0x040000000000803F00000040"}} #-}
