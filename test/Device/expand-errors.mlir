// RUN: piton-opt %s --lt-expand-for-device --split-input-file --verify-diagnostics

func.func private @again() {
  // expected-error @+1 {{is recursive, which a device cannot run; use a loop}}
  call @again() : () -> ()
  return
}

func.func @recursion() {
  call @again() : () -> ()
  return
}

// -----

func.func private @elsewhere()

func.func @no_body() {
  // expected-error @+1 {{needs a function with a body of one block}}
  call @elsewhere() : () -> ()
  return
}

// -----

!t = !lt.tensor<64xf32, veccalc>

func.func @mask_register_in_use(%t: !t) {
  lt.set_vector_mask mask(8)
  // expected-error @+1 {{becomes ops that change the mask register on the device}}
  lt.softmax %t, %t shape(1, 64) : !t, !t
  lt.abs %t, %t mask(current) repeat(1) : !t, !t
  return
}
