// RUN: piton-run %s --input=6xf32=-2,0,0,0,-3,1 --input=6xf32=3,2,1,0,0,0 \
// RUN:   --expect=6xf32=12,0,1,0,0,0 --expect=6xf32=0 --rtol=1e-6
// The slope in the exponent is 0 where the base is 0 or less, and in the base where the
// exponent is 0.

func.func @main(%base: tensor<6xf32>, %power: tensor<6xf32>) -> (tensor<6xf32>, tensor<6xf32>) {
  %tape, %y = nd.tape ({
    nd.watch %base, %power : (tensor<6xf32>, tensor<6xf32>) -> ()
    %r = nd.pow %base, %power : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
    nd.yield %r : tensor<6xf32>
  }) : () -> (!nd.tape, tensor<6xf32>)
  %dbase, %dpower = nd.gradient %tape, %y, %base, %power
      : (!nd.tape, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>) -> (tensor<6xf32>, tensor<6xf32>)
  return %dbase, %dpower : tensor<6xf32>, tensor<6xf32>
}
