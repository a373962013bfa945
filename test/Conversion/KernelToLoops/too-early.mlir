// A program that an earlier pass has not seen is refused, with that pass's name.
//
// RUN: piton-opt %s --piton-tile-kernels --split-input-file --verify-diagnostics

!v = tensor<8xf32>
func.func @no_kernel(%x: f32, %out: !v) -> !v {
  // expected-error @below {{needs --piton-form-kernels first}}
  %y = linalg.fill ins(%x : f32) outs(%out : !v) -> !v
  return %y : !v
}

// -----

!v = tensor<8xf32>
// expected-error @below {{needs --piton-choose-tiles first}}
piton.kernel @no_schedule(%x: f32, %out: !v) -> !v {
  %y = linalg.fill ins(%x : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}

// -----

!v = tensor<8xf32>
piton.kernel @fill(%x: f32, %out: !v) -> !v attributes {schedule = #piton.schedule<plain>} {
  %y = linalg.fill ins(%x : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
func.func @no_buffers(%x: f32, %out: !v) -> !v {
  // expected-error @below {{needs --piton-assign-buffers first}}
  %y = piton.dispatch @fill ins(%x : f32) outs(%out : !v) -> !v
  return %y : !v
}
