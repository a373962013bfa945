// Equal layers share their kernels, so twelve are hardly more code than one.
//
// DEFINE: %{kernels} = --convert-nd-to-linalg --piton-prepare-linalg --piton-form-kernels
// RUN: sed '/%%x[1-9][0-9]* = .*%%x[1-9]/d; s/return %%x12/return %%x1/' %s > %t.one
// RUN: piton-opt %t.one %{kernels} | grep 'piton.dispatch' | count 2
// RUN: piton-opt %s %{kernels} | grep 'piton.dispatch' | count 24
// RUN: piton-opt %s %{kernels} | grep 'piton.kernel ' | count 2
//
// A kernel that is shared is a function of its own.
// RUN: piton-opt %t.one --piton-cpu-pipeline | grep -c 'llvm.func .*{$' > %t.functions
// RUN: piton-opt %s --piton-cpu-pipeline | grep -c 'llvm.func .*{$' >> %t.functions
// RUN: test "$(tail -n 1 %t.functions)" -le "$(($(head -n 1 %t.functions) + 2))"

!m = tensor<256x256xf32>

func.func private @layer(%x: !m, %w: !m) -> !m {
  %product = nd.matmul %x, %w : (!m, !m)
  %y = nd.softmax %product : (!m)
  return %y : !m
}

func.func @main(%x0: !m, %w: !m) -> !m {
  %x1 = call @layer(%x0, %w) : (!m, !m) -> !m
  %x2 = call @layer(%x1, %w) : (!m, !m) -> !m
  %x3 = call @layer(%x2, %w) : (!m, !m) -> !m
  %x4 = call @layer(%x3, %w) : (!m, !m) -> !m
  %x5 = call @layer(%x4, %w) : (!m, !m) -> !m
  %x6 = call @layer(%x5, %w) : (!m, !m) -> !m
  %x7 = call @layer(%x6, %w) : (!m, !m) -> !m
  %x8 = call @layer(%x7, %w) : (!m, !m) -> !m
  %x9 = call @layer(%x8, %w) : (!m, !m) -> !m
  %x10 = call @layer(%x9, %w) : (!m, !m) -> !m
  %x11 = call @layer(%x10, %w) : (!m, !m) -> !m
  %x12 = call @layer(%x11, %w) : (!m, !m) -> !m
  return %x12 : !m
}
