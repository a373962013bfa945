// Branches, loops and folds.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @yield_from_a_function() {
  // expected-error @below {{must end a region of an nd op; a function ends in 'return'}}
  nd.yield
}

// -----

func.func @cond_without_else(%a: tensor<i1>) {
  // expected-error @below {{has 1 region(s)}}
  // expected-note @below {{it takes two: then, and else}}
  nd.cond %a ({ nd.yield }) : (tensor<i1>) -> ()
  return
}

// -----

func.func @empty_region(%a: tensor<i1>) {
  // expected-error @below {{has a region that does not end in nd.yield}}
  // expected-note @below {{a region is one block, even if that only yields}}
  nd.cond %a ({}, { nd.yield }) : (tensor<i1>) -> ()
  return
}

// -----

func.func @region_that_ends_otherwise(%a: tensor<i32>) {
  // expected-error @below {{has a region that does not end in nd.yield}}
  // expected-note @below {{a region is one block, even if that only yields}}
  nd.switch_case %a ({
    llvm.unreachable
  }) : (tensor<i32>) -> ()
  return
}

// -----

func.func @branch_with_arguments(%a: tensor<i32>) {
  // expected-error @below {{has a region that takes (tensor<f32>), where () is needed}}
  // expected-note @below {{the types must be the same; nd.identity converts between static and ?}}
  nd.switch_case %a ({
  ^bb0(%x: tensor<f32>):
    nd.yield
  }) : (tensor<i32>) -> ()
  return
}

// -----

func.func @branch_yields_a_static_size(%a: tensor<i32>, %b: tensor<4xf32>) {
  // expected-error @below {{has a region that yields (tensor<4xf32>), where (tensor<?xf32>) is}}
  // expected-note @below {{the types must be the same; nd.identity converts between static and ?}}
  %r = nd.switch_case %a ({
    nd.yield %b : tensor<4xf32>
  }) : (tensor<i32>) -> tensor<?xf32>
  return
}

// -----

func.func @branch_gives_a_tape(%a: tensor<i32>, %b: !nd.tape) {
  // expected-error @below {{cannot give a tape}}
  %r = nd.switch_case %a ({
    nd.yield %b : !nd.tape
  }) : (tensor<i32>) -> !nd.tape
  return
}

// -----

func.func @case_with_too_few_regions(%a: tensor<i1>, %b: tensor<i1>) {
  // expected-error @below {{has 1 region(s)}}
  // expected-note @below {{it takes one for each predicate, and perhaps a default}}
  nd.case %a, %b ({ nd.yield }) : (tensor<i1>, tensor<i1>) -> ()
  return
}

// -----

func.func @switch_without_regions(%a: tensor<i32>) {
  // expected-error @below {{has 0 region(s)}}
  // expected-note @below {{it takes one or more}}
  nd.switch_case %a : (tensor<i32>) -> ()
  return
}

// -----

func.func @region_on_a_plain_op(%a: tensor<f32>) {
  // expected-error @below {{requires zero regions}}
  %r = nd.exp %a ({ nd.yield }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @loop_without_a_body(%a: tensor<f32>) {
  // expected-error @below {{has 1 region(s)}}
  // expected-note @below {{it takes two: the condition, and the body}}
  %r = nd.while_loop %a ({ nd.yield }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @negative_iterations(%a: tensor<f32>) {
  // expected-error @below {{has maximum_iterations = -1}}
  // expected-note @below {{use 0 or more}}
  %r = nd.while_loop %a ({ nd.yield }, { nd.yield }) {maximum_iterations = -1}
      : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @loop_changes_its_type(%a: tensor<4xf32>) {
  // expected-error @below {{has results of other types than its operands}}
  // expected-note @below {{write the same types for both}}
  %r = nd.while_loop %a ({ nd.yield }, { nd.yield }) : (tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @condition_yields_a_float(%a: tensor<f32>) {
  // expected-error @below {{has a region that yields (tensor<f32>), where (tensor<i1>) is needed}}
  // expected-note @below {{the types must be the same; nd.identity converts between static and ?}}
  %r = nd.while_loop %a ({
  ^bb0(%x: tensor<f32>):
    nd.yield %x : tensor<f32>
  }, {
  ^bb0(%x: tensor<f32>):
    nd.yield %x : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @more_sequences_than_operands(%a: tensor<4xf32>) {
  // expected-error @below {{has num_elems = 2}}
  // expected-note @below {{use 1 to 1, the number of operands}}
  %r = nd.foldl %a ({ nd.yield }) {num_elems = 2} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @scalar_sequence(%a: tensor<f32>) {
  // expected-error @below {{has a scalar among its sequences}}
  // expected-note @below {{use rank 1 or more}}
  %r = nd.foldr %a ({ nd.yield }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @sequences_of_two_lengths(%a: tensor<4xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{has the shapes [4] and [3], which differ on axis 0}}
  // expected-note @below {{give all sequences one length}}
  nd.map_fn %a, %b ({ nd.yield }) : (tensor<4xf32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @nothing_to_start_from(%a: tensor<0xf32>) {
  // expected-error @below {{has no slice to start from}}
  // expected-note @below {{give initial accumulators}}
  %r = nd.scan %a ({ nd.yield }) : (tensor<0xf32>) -> tensor<0xf32>
  return
}

// -----

func.func @fold_changes_its_type(%a: tensor<4xf32>, %b: tensor<f32>) {
  // expected-error @below {{has results of other types than its accumulators}}
  // expected-note @below {{write the same types for both}}
  %r = nd.foldl %a, %b ({ nd.yield }) : (tensor<4xf32>, tensor<f32>) -> tensor<f64>
  return
}

// -----

func.func @fold_without_its_slice(%a: tensor<4xf32>, %b: tensor<f32>) {
  // expected-error @below {{has a region that takes (tensor<f32>), where (tensor<f32>}}
  // expected-note @below {{the types must be the same; nd.identity converts between static and ?}}
  %r = nd.foldl %a, %b ({
  ^bb0(%sum: tensor<f32>):
    nd.yield %sum : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @map_yields_a_ragged_tensor(%a: tensor<4xf32>, %b: !nd.ragged<f32>) {
  // expected-error @below {{must yield dense tensors}}
  %r = nd.map_fn %a ({
  ^bb0(%x: tensor<f32>):
    nd.yield %b : !nd.ragged<f32>
  }) : (tensor<4xf32>) -> !nd.ragged<f32>
  return
}
