// RUN: piton-opt %s --lt-place-copies --only-named-passes --split-input-file --verify-diagnostics

!v = tensor<8xf32>
// expected-error @+1 {{needs --lt-choose-tiles first; --convert-nd-to-lt runs all the passes}}
piton.kernel private @kernel(%out: !v) -> !v {
  %one = arith.constant 1.0 : f32
  %y = linalg.fill ins(%one : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
func.func @f(%x: !v) -> !v {
  %y = piton.dispatch @kernel outs(%x : !v) -> !v
  return %y : !v
}

// -----

!v = tensor<8xf32>
// expected-error @+1 {{needs a list of local_tiles, each with rows and columns from 1 to 131072}}
piton.kernel private @kernel(%out: !v) -> !v attributes {local_tiles = []} {
  %one = arith.constant 1.0 : f32
  %y = linalg.fill ins(%one : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
func.func @f(%x: !v) -> !v {
  %y = piton.dispatch @kernel outs(%x : !v) -> !v
  return %y : !v
}

// -----

!v = tensor<8xf32>
// expected-error @+1 {{needs a list of local_tiles, each with rows and columns from 1 to 131072}}
piton.kernel private @kernel(%out: !v) -> !v attributes {local_tiles = [{rows = 1}]} {
  %one = arith.constant 1.0 : f32
  %y = linalg.fill ins(%one : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
func.func @f(%x: !v) -> !v {
  %y = piton.dispatch @kernel outs(%x : !v) -> !v
  return %y : !v
}

// -----

!v = tensor<8xf32>
// expected-error @+1 {{needs a list of local_tiles, each with rows and columns from 1 to 131072}}
piton.kernel private @kernel(%out: !v) -> !v attributes {local_tiles = [{rows = 0, columns = 8}]} {
  %one = arith.constant 1.0 : f32
  %y = linalg.fill ins(%one : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
func.func @f(%x: !v) -> !v {
  %y = piton.dispatch @kernel outs(%x : !v) -> !v
  return %y : !v
}

// -----

!v = tensor<8xf32>
// expected-error @+1 {{needs a list of local_tiles, each with rows and columns from 1 to 131072}}
piton.kernel private @kernel(%out: !v) -> !v attributes {local_tiles = [{rows = 1, columns = 131073}]} {
  %one = arith.constant 1.0 : f32
  %y = linalg.fill ins(%one : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
func.func @f(%x: !v) -> !v {
  %y = piton.dispatch @kernel outs(%x : !v) -> !v
  return %y : !v
}

// -----

!v = tensor<8xf32>
piton.kernel private @kernel(%out: !v) -> !v attributes {local_tiles = [{rows = 1, columns = 8}]} {
  %one = arith.constant 1.0 : f32
  %y = linalg.fill ins(%one : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
func.func private @f(%x: !piton.buffer) {
  // expected-error @+1 {{has buffers already; run --lt-place-copies on tensors}}
  piton.dispatch @kernel outs(%x : !piton.buffer)
  return
}
