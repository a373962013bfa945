// Launches that do not match their kernel.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @no_such_kernel() {
  // expected-error @below {{launches '@missing', which is no function without results in this}}
  nd.launch {kernel = @missing} : () -> ()
  return
}

// -----

func.func @kernel(%n: i32) -> i32 {
  return %n : i32
}
func.func @kernel_with_a_result() {
  // expected-error @below {{launches '@kernel', which is no function without results in this}}
  nd.launch {kernel = @kernel} : () -> ()
  return
}

// -----

func.func @kernel() { return }
func.func @no_blocks() {
  // expected-error @below {{has blocks = 0}}
  // expected-note @below {{use 1 to 65535}}
  nd.launch {kernel = @kernel, blocks = 0} : () -> ()
  return
}

// -----

func.func @kernel(%x: memref<4xf32>) { return }
func.func @too_few_operands() {
  // expected-error @below {{has 0 operand(s) and 0 result(s), which do not match '@kernel'}}
  // expected-note @below {{give an operand for each argument, and a result for each piton.out}}
  nd.launch {kernel = @kernel} : () -> ()
  return
}

// -----

func.func @kernel() { return }
func.func @too_many_operands(%a: tensor<4xf32>) {
  // expected-error @below {{has 1 operand(s) and 0 result(s), which do not match '@kernel'}}
  // expected-note @below {{give an operand for each argument, and a result for each piton.out}}
  nd.launch %a {kernel = @kernel} : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @kernel(%y: memref<4xf32> {piton.out}) { return }
func.func @too_few_results(%a: tensor<4xf32>) {
  // expected-error @below {{has 1 operand(s) and 0 result(s), which do not match '@kernel'}}
  // expected-note @below {{give an operand for each argument, and a result for each piton.out}}
  nd.launch %a {kernel = @kernel} : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @kernel(%x: memref<4xf32>) { return }
func.func @too_many_results(%a: tensor<4xf32>) {
  // expected-error @below {{has 0 result(s), but 1 are written}}
  %r = nd.launch %a {kernel = @kernel} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @kernel(%y: memref<4xf32> {piton.out}) { return }
func.func @omitted_output_of_unknown_size() {
  // expected-error @below {{has 0 operand(s) and 1 result(s), which do not match '@kernel'}}
  // expected-note @below {{give an operand for each argument, and a result for each piton.out}}
  %r = nd.launch {kernel = @kernel} : () -> tensor<?xf32>
  return
}

// -----

func.func @kernel(%x: memref<4xf32>) { return }
func.func @another_element(%a: tensor<4xf64>) {
  // expected-error @below {{passes the shape [4] of 'f64' as argument 0 of its kernel, which is}}
  // expected-note @below {{pass a dense tensor with that element type and as many elements}}
  nd.launch %a {kernel = @kernel} : (tensor<4xf64>) -> ()
  return
}

// -----

func.func @kernel(%x: memref<4xf32>) { return }
func.func @another_count(%a: tensor<2x3xf32>) {
  // expected-error @below {{passes the shape [2, 3] of 'f32' as argument 0 of its kernel, which}}
  // expected-note @below {{pass a dense tensor with that element type and as many elements}}
  nd.launch %a {kernel = @kernel} : (tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @kernel(%x: memref<?xf32>) { return }
func.func @ragged_operand(%a: !nd.ragged<f32>) {
  // expected-error @below {{passes the shape [?] of 'f32' as argument 0 of its kernel, which is}}
  // expected-note @below {{pass a dense tensor with that element type and as many elements}}
  nd.launch %a {kernel = @kernel} : (!nd.ragged<f32>) -> ()
  return
}

// -----

func.func @kernel(%n: index) { return }
func.func @i32_for_an_index(%a: tensor<i32>) {
  // expected-error @below {{passes the shape [] of 'i32' as argument 0 of its kernel, which is}}
  // expected-note @below {{pass a rank-0 tensor of that type, or of i64 for index}}
  nd.launch %a {kernel = @kernel} : (tensor<i32>) -> ()
  return
}

// -----

func.func @kernel(%y: memref<?xf32> {piton.out}) { return }
func.func @result_of_another_count(%a: tensor<4xf32>) {
  // expected-error @below {{has an output of 4 elements, but its result has the shape [2, 3]}}
  %r = nd.launch %a {kernel = @kernel} : (tensor<4xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func private @kernel(%x: tensor<4xf32>) { return }
func.func @kernel_that_takes_a_tensor(%a: tensor<f32>) {
  // expected-error @below {{has a kernel whose argument 0 is 'tensor<4xf32>'}}
  // expected-note @below {{a kernel takes memrefs and signless scalars}}
  nd.launch %a {kernel = @kernel} : (tensor<f32>) -> ()
  return
}

// -----

func.func private @kernel(%x: vector<4xf32>) { return }
func.func @kernel_that_takes_a_vector(%a: tensor<f32>) {
  // expected-error @below {{has a kernel whose argument 0 is 'vector<4xf32>'}}
  // expected-note @below {{a kernel takes memrefs and signless scalars}}
  nd.launch %a {kernel = @kernel} : (tensor<f32>) -> ()
  return
}

// -----

func.func @later_kernel_without_a_type(%a: tensor<f32>) {
  nd.launch %a {kernel = @kernel} : (tensor<f32>) -> ()
  return
}
// expected-error @below {{requires attribute 'function_type'}}
"func.func"() ({
^bb0(%x: f32):
  "func.return"() : () -> ()
}) {sym_name = "kernel"} : () -> ()

// -----

func.func @later_kernel_with_too_few_argument_attributes(%a: tensor<f32>) {
  nd.launch %a {kernel = @kernel} : (tensor<f32>) -> ()
  return
}
// expected-error @below {{expects argument attribute array to have the same number}}
"func.func"() ({
^bb0(%x: f32):
  "func.return"() : () -> ()
}) {sym_name = "kernel", function_type = (f32) -> (), arg_attrs = []} : () -> ()
