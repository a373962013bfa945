// A call of the runtime must match its signature in Runtime/Functions.def.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @unknown_function() {
  // expected-error @below {{calls 'alocate', which the runtime does not have}}
  piton.call "alocate" []() : () -> ()
  return
}

// -----

func.func @too_many_arguments(%n: i64) {
  // expected-error @below {{calls 'allocate', whose type is (i64) -> !piton.buffer}}
  %b = piton.call "allocate" [](%n, %n) : (i64, i64) -> !piton.buffer
  return
}

// -----

func.func @integer_for_a_buffer(%n: i64) {
  // expected-error @below {{calls 'release', whose type is (!piton.buffer) -> ()}}
  piton.call "release" [](%n) : (i64) -> ()
  return
}

// -----

func.func @other_result(%n: i64) {
  // expected-error @below {{calls 'allocate', whose type is}}
  %b = piton.call "allocate" [](%n) : (i64) -> i64
  return
}

// -----

func.func @result_of_nothing() {
  // expected-error @below {{calls 'poll', whose type is () -> ()}}
  %n = piton.call "poll" []() : () -> i64
  return
}

// -----

func.func @too_few_ahead_of_the_optional_ones(%n: i64) {
  // expected-error @below {{calls 'new_tensor', whose type is (i64, i64, ...) -> !piton.buffer}}
  %b = piton.call "new_tensor" [](%n) : (i64) -> !piton.buffer
  return
}

// -----

func.func @takes_no_tensors(%x: tensor<4xf32>) {
  // expected-error @below {{calls 'release', which is no function of tensors in the runtime}}
  piton.invoke "release" [](%x) : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @missing_input(%n: i64) {
  // expected-error @below {{has 0 input(s), but 'intern' has 1}}
  %y = piton.compute "intern" []() numbers(%n) : () -> tensor<4xi64>
  return
}

// -----

func.func @missing_result() {
  // expected-error @below {{has 0 result(s), but 'timestamp' has 1}}
  piton.invoke "timestamp" []() : () -> ()
  return
}

// -----

func.func @missing_numbers(%x: tensor<4xf32>, %n: i64) {
  // expected-error @below {{has 1 number(s), but 'sort' has 4}}
  %y = piton.compute "sort" [](%x) numbers(%n) : (tensor<4xf32>) -> tensor<4xf32>
  return
}
