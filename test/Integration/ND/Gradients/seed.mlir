// RUN: piton-run %s --input=2xf32=3,4 --input=2xf32=10,-1 --expect=2xf32=60,-8
// RUN: not piton-run %s --input=2xf32=3,4 --input=1xf32=10 2>&1 | FileCheck %s
// The seed weighs the target's elements, and does not broadcast.

func.func @main(%x: tensor<?xf32>, %seed: tensor<?xf32>) -> tensor<?xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<?xf32>) -> ()
    %r = nd.square %x : (tensor<?xf32>) -> tensor<?xf32>
    nd.yield %r : tensor<?xf32>
  }) : () -> (!nd.tape, tensor<?xf32>)
  // CHECK: seed.mlir:[[@LINE+1]]:{{[0-9]+}}: error: 'nd.gradient'
  %dx = nd.gradient %tape, %y, %x, %seed {output_gradient = true}
      : (!nd.tape, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %dx : tensor<?xf32>
}
