// What an earlier pass would have changed is refused, with that pass's name.
//
// RUN: piton-opt %s --piton-form-kernels --split-input-file --verify-diagnostics

func.func @nd(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{needs --convert-nd-to-linalg first}}
  %y = nd.exp %x : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

func.func @named_op(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{needs --piton-prepare-linalg first, to become a linalg.generic}}
  %y = linalg.exp ins(%x : tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

func.func @cast(%x: tensor<8xf32>) -> tensor<?xf32> {
  // expected-error @below {{needs --piton-prepare-linalg first}}
  %y = tensor.cast %x : tensor<8xf32> to tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
func.func @reads_outs(%x: tensor<8xf32>, %old: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{reads its outs, so it needs --piton-prepare-linalg first}}
  %y = linalg.generic #vector ins(%x : tensor<8xf32>) outs(%old : tensor<8xf32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

#line = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>
#total = {indexing_maps = [#line, #all], iterator_types = ["reduction"]}
func.func @other_start(%x: tensor<32xf32>, %start: tensor<f32>) -> tensor<f32> {
  // expected-error @below {{does not start from its identity, so it needs --piton-prepare-linalg}}
  %y = linalg.generic #total ins(%x : tensor<32xf32>) outs(%start : tensor<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> tensor<f32>
  return %y : tensor<f32>
}
