// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

// expected-error @below {{needs a result, and as its last arguments a destination of each result's}}
piton.kernel @no_destination(%x: tensor<8xf32>, %n: i64) -> tensor<8xf32> {
  piton.kernel_yield %x : tensor<8xf32>
}

// -----

// expected-error @below {{needs a result}}
piton.kernel @no_result(%x: tensor<8xf32>) {
  piton.kernel_yield %x : tensor<8xf32>
}

// -----

// expected-error @below {{must end in a piton.kernel_yield of its results}}
piton.kernel @other_type(%x: tensor<4xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  piton.kernel_yield %x : tensor<4xf32>
}

// -----

// expected-error @below {{must state the sizes of its argument 1 in a piton.reshape}}
piton.kernel @unknown_size(%x: f32, %out: tensor<?xf32>) -> tensor<?xf32> {
  %y = linalg.fill ins(%x : f32) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  piton.kernel_yield %y : tensor<?xf32>
}

// -----

func.func @names_a_function(%out: !piton.buffer) {
  // expected-error @below {{names '@names_a_function', which is no piton.kernel}}
  piton.dispatch @names_a_function outs(%out : !piton.buffer)
  return
}

// -----

!v = tensor<8xf32>
piton.kernel @same(%x: f32, %out: !v) -> !v {
  piton.kernel_yield %out : !v
}
func.func @missing_input(%out: !v) {
  // expected-error @below {{does not match its kernel, whose type is '(f32, tensor<8xf32>) -> }}
  %y = piton.dispatch @same outs(%out : !v) -> !v
  return
}

// -----

!v = tensor<8xf32>
piton.kernel @same(%x: f32, %out: !v) -> !v {
  piton.kernel_yield %out : !v
}
func.func @other_scalar(%x: f64, %out: !piton.buffer) {
  // expected-error @below {{does not match its kernel}}
  piton.dispatch @same ins(%x : f64) outs(%out : !piton.buffer)
  return
}

// -----

!v = tensor<8xf32>
piton.kernel @same(%x: f32, %out: !v) -> !v {
  piton.kernel_yield %out : !v
}
func.func @other_result(%x: f32, %out: !v) {
  // expected-error @below {{does not match its kernel}}
  %y = piton.dispatch @same ins(%x : f32) outs(%out : !v) -> tensor<4xf32>
  return
}

// -----

!v = tensor<8xf32>
piton.kernel @same(%x: f32, %out: !v) -> !v {
  piton.kernel_yield %out : !v
}
func.func @tensors_without_a_result(%x: f32, %out: !v) {
  // expected-error @below {{does not match its kernel}}
  piton.dispatch @same ins(%x : f32) outs(%out : !v)
  return
}

// -----

!v = tensor<8xf32>
piton.kernel @same(%x: f32, %out: !v) -> !v {
  piton.kernel_yield %out : !v
}
func.func @buffers_with_a_result(%x: f32, %out: !piton.buffer) {
  // expected-error @below {{does not match its kernel}}
  %y = piton.dispatch @same ins(%x : f32) outs(%out : !piton.buffer) -> !v
  return
}
