// RUN: piton-opt %s --nd-decompose --split-input-file --verify-diagnostics
// A gradient may not pass through these ops.

func.func @truncatemod(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    // expected-error @+1 {{'nd.truncatemod' op has no gradient}}
    %r = nd.truncatemod %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @unique(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    // expected-error @+1 {{'nd.unique' op has no gradient}}
    %r, %at = nd.unique %x : (tensor<2xf32>) -> (tensor<?xf32>, tensor<2xi32>)
    nd.yield %r : tensor<?xf32>
  }) : () -> (!nd.tape, tensor<?xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<?xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @eig(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x2xf32>) -> ()
    // expected-error @+1 {{'nd.eig' op has no gradient}}
    %values, %vectors = nd.eig %x
        : (tensor<2x2xf32>) -> (tensor<2xcomplex<f32>>, tensor<2x2xcomplex<f32>>)
    %r = nd.real %vectors : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xf32>
    nd.yield %r : tensor<2x2xf32>
  }) : () -> (!nd.tape, tensor<2x2xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %dx : tensor<2x2xf32>
}

// -----

func.func @eigvals(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x2xf32>) -> ()
    // expected-error @+1 {{'nd.eigvals' op has no gradient}}
    %values = nd.eigvals %x : (tensor<2x2xf32>) -> tensor<2xcomplex<f32>>
    %r = nd.real %values : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %dx : tensor<2x2xf32>
}

// -----

func.func @spectral_norm(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x2xf32>) -> ()
    // expected-error @+1 {{'nd.norm' op has no gradient}}
    %r = nd.norm %x {ord = "2", axis = array<i64: 0, 1>} : (tensor<2x2xf32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %dx : tensor<2x2xf32>
}

// -----

func.func private @kernel(%data: memref<8xf32> {piton.out}) {
  return
}

func.func @launch(%x: tensor<8xf32>) -> tensor<8xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<8xf32>) -> ()
    // expected-error @+1 {{'nd.launch' op has no gradient}}
    %r = nd.launch %x {kernel = @kernel} : (tensor<8xf32>) -> tensor<8xf32>
    nd.yield %r : tensor<8xf32>
  }) : () -> (!nd.tape, tensor<8xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %dx : tensor<8xf32>
}

// -----

func.func @callback(%x: tensor<2xf32>) -> tensor<2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2xf32>) -> ()
    // expected-error @+1 {{'nd.py_function' op has no gradient}}
    %r = nd.py_function %x {callback = "f"} : (tensor<2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %dx : tensor<2xf32>
}

// -----

func.func @complex_divide(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x2xf32>) -> ()
    %z = nd.complex %x, %x : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xcomplex<f32>>
    // expected-error @+1 {{'nd.divide' op has no gradient}}
    %w = nd.divide %z, %z
        : (tensor<2x2xcomplex<f32>>, tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
    %r = nd.real %w : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xf32>
    nd.yield %r : tensor<2x2xf32>
  }) : () -> (!nd.tape, tensor<2x2xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %dx : tensor<2x2xf32>
}

// -----

func.func @complex_exp(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x2xf32>) -> ()
    %z = nd.complex %x, %x : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xcomplex<f32>>
    // expected-error @+1 {{'nd.exp' op has no gradient}}
    %w = nd.exp %z : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
    %r = nd.real %w : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xf32>
    nd.yield %r : tensor<2x2xf32>
  }) : () -> (!nd.tape, tensor<2x2xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %dx : tensor<2x2xf32>
}

// -----

func.func @complex_matmul(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x2xf32>) -> ()
    %z = nd.complex %x, %x : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xcomplex<f32>>
    // expected-error @+1 {{'nd.matmul' op has no gradient}}
    %w = nd.matmul %z, %z
        : (tensor<2x2xcomplex<f32>>, tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
    %r = nd.real %w : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xf32>
    nd.yield %r : tensor<2x2xf32>
  }) : () -> (!nd.tape, tensor<2x2xf32>)
  // expected-note @+1 {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %dx : tensor<2x2xf32>
}
