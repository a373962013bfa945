// Neither the sum nor the count fits f16.
//
// RUN: %both_levels %s --input=100000xf16=1 --expect=f16=1

func.func @main(%x: tensor<?xf16>) -> tensor<f16> {
  %mean = nd.reduce_mean %x : (tensor<?xf16>) -> tensor<f16>
  return %mean : tensor<f16>
}
