// What only looks like a known form is an error, at both levels.
//
// DEFINE: %{refuse} = piton-opt %s --split-input-file --verify-diagnostics -o /dev/null
// RUN: %{refuse} --piton-cpu-pipeline
// RUN: %{refuse} --piton-cpu-pipeline=optimize=false

#line = affine_map<(i) -> (i)>
#total = {indexing_maps = [#line, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
module attributes {piton.guarded} {
  func.func @keeps_the_last(%x: tensor<32xf32>, %start: tensor<f32>) -> tensor<f32> {
    // expected-error @below {{reduces with an unknown combiner}}
    %y = linalg.generic #total ins(%x : tensor<32xf32>) outs(%start : tensor<f32>) {
    ^bb0(%a: f32, %acc: f32):
      %r = arith.negf %a : f32
      linalg.yield %r : f32
    } -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

#line = affine_map<(i) -> (i)>
#total = {indexing_maps = [#line, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
module attributes {piton.guarded} {
  func.func @doubles_the_sum(%x: tensor<32xf32>, %start: tensor<f32>) -> tensor<f32> {
    // expected-error @below {{reduces with an unknown combiner}}
    %y = linalg.generic #total ins(%x : tensor<32xf32>) outs(%start : tensor<f32>) {
    ^bb0(%a: f32, %acc: f32):
      %r = arith.addf %acc, %acc : f32
      linalg.yield %r : f32
    } -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

#line = affine_map<(i) -> (i)>
#total = {indexing_maps = [#line, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
module attributes {piton.guarded} {
  func.func @term_needs_the_sum(%x: tensor<32xf32>, %start: tensor<f32>) -> tensor<f32> {
    // expected-error @below {{reduces with an unknown combiner}}
    %y = linalg.generic #total ins(%x : tensor<32xf32>) outs(%start : tensor<f32>) {
    ^bb0(%a: f32, %acc: f32):
      %term = arith.mulf %acc, %a : f32
      %r = arith.addf %acc, %term : f32
      linalg.yield %r : f32
    } -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

#line = affine_map<(i) -> (i)>
#total = {indexing_maps = [#line, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
module attributes {piton.guarded} {
  func.func @works_on_after_the_sum(%x: tensor<32xf32>, %start: tensor<f32>) -> tensor<f32> {
    // expected-error @below {{reduces with an unknown combiner}}
    %y = linalg.generic #total ins(%x : tensor<32xf32>) outs(%start : tensor<f32>) {
    ^bb0(%a: f32, %acc: f32):
      %sum = arith.addf %acc, %a : f32
      %r = arith.negf %sum : f32
      linalg.yield %r : f32
    } -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

#shifted = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 1)>],
            iterator_types = ["parallel"]}
module attributes {piton.guarded} {
  func.func @writes_a_part(%x: tensor<2xf32>, %old: tensor<6xf32>) -> tensor<6xf32> {
    // expected-error @below {{does not have one axis of its result for each parallel loop}}
    %y = linalg.generic #shifted ins(%x : tensor<2xf32>) outs(%old : tensor<6xf32>) {
    ^bb0(%a: f32, %acc: f32):
      linalg.yield %a : f32
    } -> tensor<6xf32>
    return %y : tensor<6xf32>
  }
}

// -----

!v = tensor<6xf32>
module attributes {piton.guarded} {
  func.func @has_no_generic_form(%x: !v) -> !v {
    // expected-error @below {{is not among the ops on tensors that get buffers}}
    %y = linalg.softmax dimension(0) ins(%x : !v) outs(%x : !v) -> !v
    return %y : !v
  }
}

// -----

module attributes {piton.guarded} {
  func.func @on_memrefs(%x: f32, %out: memref<6xf32>) {
    // expected-error @below {{does not give exactly one tensor}}
    linalg.fill ins(%x : f32) outs(%out : memref<6xf32>)
    return
  }
}
