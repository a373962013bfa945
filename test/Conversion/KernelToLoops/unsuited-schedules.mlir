// A strategy that does not suit its kernel is refused.
//
// RUN: for schedule in 'transpose, tile = [8, 8], registers = [4]' 'interleave, tile = [1, 8]' \
// RUN:     'rows, tile = [1, 8]' 'split_rows, tile = [8, 8]' 'scan, tile = [8]' in_order \
// RUN:     'columns, tile = [8, 8], registers = [1]' 'matmul, tile = [8, 8, 8], registers = [4, 8]'; do \
// RUN:   sed "s/<STRATEGY>/<$schedule>/" %s \
// RUN:     | piton-opt --piton-tile-kernels --split-input-file --verify-diagnostics || exit 1; \
// RUN: done

!m = tensor<32x32xf32>
// expected-error-re @below {{cannot run with the strategy '{{.*}}'; remove its schedule}}
piton.kernel @fill(%x: f32, %out: !m) -> !m attributes {schedule = #piton.schedule<STRATEGY>} {
  %y = linalg.fill ins(%x : f32) outs(%out : !m) -> !m
  piton.kernel_yield %y : !m
}

// -----

!v = tensor<32xf32>
// expected-error @below {{cannot run with the strategy 'elementwise'}}
piton.kernel @scan(%x: !v, %out: !v) -> !v
    attributes {schedule = #piton.schedule<elementwise, tile = [1, 8]>} {
  %y = piton.scan %x axis 0 : !v -> !v
  piton.kernel_yield %y : !v
}

// -----

!v = tensor<32xf32>
piton.kernel @two_scans(%x: !v, %out: !v) -> !v
    attributes {schedule = #piton.schedule<scan, tile = [8]>} {
  %once = piton.scan %x axis 0 : !v -> !v
  // expected-error @below {{must be alone in its kernel, and work on the kernel's arguments}}
  %y = piton.scan %once axis 0 : !v -> !v
  piton.kernel_yield %y : !v
}
