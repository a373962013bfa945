// A kernel that is no one nest of loops is refused.
//
// RUN: piton-opt %s --piton-choose-tiles --split-input-file --verify-diagnostics

!v = tensor<32xf32>
// expected-error @below {{must yield the result of a linalg op or of an update first}}
piton.kernel @yields_an_argument(%x: !v, %out: !v) -> !v {
  piton.kernel_yield %x : !v
}

// -----

!v = tensor<32xf32>
// expected-error @below {{must yield distinct results of linalg ops, with that of its last op first}}
piton.kernel @yields_twice(%x: f32, %first: !v, %second: !v) -> (!v, !v) {
  %y = linalg.fill ins(%x : f32) outs(%first : !v) -> !v
  piton.kernel_yield %y, %y : !v, !v
}

// -----

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<32xf32>
piton.kernel @scan_and_map(%x: !v, %out: !v) -> !v {
  // expected-error @below {{does not fit into the loops of its kernel; give it a kernel of its own}}
  %sums = piton.scan %x axis 0 : !v -> !v
  %y = linalg.generic #vector ins(%sums : !v) outs(%out : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !v
  piton.kernel_yield %y : !v
}

// -----

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<32xf32>
// expected-error @below {{can gather from its inputs, and multiply them, but no other tensor}}
piton.kernel @reads_its_destination(%out: !v) -> !v {
  %y = linalg.generic #vector ins(%out : !v) outs(%out : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !v
  piton.kernel_yield %y : !v
}

// -----

!v = tensor<32xf32>
piton.kernel @updates_an_input(%part: tensor<8xf32>, %x: !v, %out: !v) -> !v {
  // expected-error @below {{must update its kernel's first destination}}
  %y = tensor.insert_slice %part into %x[0] [8] [1] : tensor<8xf32> into !v
  piton.kernel_yield %y : !v
}

// -----

!v = tensor<32xf32>
piton.kernel @named_op(%x: !v, %out: !v) -> !v {
  // expected-error @below {{needs --piton-prepare-linalg first}}
  %y = linalg.exp ins(%x : !v) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
