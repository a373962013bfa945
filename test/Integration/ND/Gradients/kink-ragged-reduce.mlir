// RUN: piton-run %s --input=5xf32=3,3,3,1,1 --expect=5xf32=1,1,1,0.5,0.5
// Ties share within a row. The empty row sends nothing.

func.func @main(%x: tensor<5xf32>) -> tensor<5xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<5xf32>) -> ()
    %splits = arith.constant dense<[0, 2, 2, 5]> : tensor<4xi64>
    %rows = nd.ragged_from_row_splits %x, %splits
        : (tensor<5xf32>, tensor<4xi64>) -> !nd.ragged<f32>
    %most = nd.ragged_reduce %rows {kind = "max"} : (!nd.ragged<f32>) -> tensor<3xf32>
    %least = nd.ragged_reduce %rows {kind = "min"} : (!nd.ragged<f32>) -> tensor<3xf32>
    %r = nd.add %most, %least : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    nd.yield %r : tensor<3xf32>
  }) : () -> (!nd.tape, tensor<3xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<3xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %dx : tensor<5xf32>
}
