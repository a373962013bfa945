// RUN: piton-opt %s --nd-decompose --split-input-file --verify-diagnostics
// These ops break the chain, so the source is unconnected.

func.func @floor(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    %r = nd.floor %x : (tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @ceil(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    %r = nd.ceil %x : (tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @round(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    %r = nd.round %x : (tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @zeros_like(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    %r = nd.zeros_like %x : (tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @stop_gradient(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    %r = nd.stop_gradient %x : (tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @floordiv(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    %r = nd.floordiv %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @truncatediv(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    %r = nd.truncatediv %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @one_hot(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %two = arith.constant dense<2> : tensor<i32>
    %r = nd.one_hot %two, %two, %x, %x
        : (tensor<i32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}

// -----

func.func @range(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %r = nd.range %x : (tensor<f32>) -> tensor<?xf32>
    nd.yield %r : tensor<?xf32>
  }) : () -> (!nd.tape, tensor<?xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<?xf32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}

// -----

func.func @pad_value(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %data = arith.constant dense<1.0> : tensor<2xf32>
    %by = arith.constant dense<1> : tensor<1x2xi32>
    %r = nd.pad %data, %by, %x : (tensor<2xf32>, tensor<1x2xi32>, tensor<f32>) -> tensor<4xf32>
    nd.yield %r : tensor<4xf32>
  }) : () -> (!nd.tape, tensor<4xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}

// -----

func.func @integer(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    %whole = nd.cast %x : (tensor<2xf32>) -> tensor<2xi32>
    %r = nd.cast %whole : (tensor<2xi32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

nd.variable @w = dense<0.0> : tensor<2xf32>

func.func @assignment(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    nd.assign %x {variable = @w} : (tensor<2xf32>) -> ()
    %r = nd.read {variable = @w} : () -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{or ask for zeros}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}
