// RUN: not piton-run %s --input=f32=2 2>&1 | FileCheck %s

func.func private @fraction(%x: tensor<f32>) -> tensor<f32> {
  %one = arith.constant dense<1.0> : tensor<f32>
  %small = nd.less %x, %one : (tensor<f32>, tensor<f32>) -> tensor<i1>
  %r = nd.cond %small ({
    nd.yield %x : tensor<f32>
  }, {
    %less = nd.subtract %x, %one : (tensor<f32>, tensor<f32>) -> tensor<f32>
    // CHECK: recursion-refused.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}recurs
    %rest = func.call @fraction(%less) : (tensor<f32>) -> tensor<f32>
    nd.yield %rest : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return %r : tensor<f32>
}

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %r = func.call @fraction(%x) : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}
