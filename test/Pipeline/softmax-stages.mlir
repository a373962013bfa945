// Each tensor pass changes a softmax, makes no vector type, and gives a program that runs.
//
// RUN: %python -c "import numpy as np; x = np.random.default_rng(0).normal(0, 3, (64, 1000)); \
// RUN:   np.save('%t.x.npy', x := x.astype('f4')); e = np.exp(x.astype('f8')); \
// RUN:   np.save('%t.y.npy', (e / e.sum(1, keepdims=True)).astype('f4'))"
// RUN: piton-opt %s --convert-nd-to-linalg --piton-prepare-linalg -o %t.before
// RUN: FileCheck %s --check-prefix=prepare --implicit-check-not=nd. < %t.before
// RUN: for pass in form-kernels choose-tiles assign-buffers tile-kernels; do \
// RUN:   piton-opt %t.before --only-named-passes --piton-$pass -o %t.after \
// RUN:   && not cmp -s %t.before %t.after \
// RUN:   && FileCheck %s --check-prefix=$pass --implicit-check-not='vector<' < %t.after \
// RUN:   && piton-run - --input=%t.x.npy --expect=%t.y.npy --rtol=1e-5 < %t.after \
// RUN:   && mv %t.after %t.before || exit 1; \
// RUN: done

// prepare: linalg.generic
// form-kernels: piton.dispatch {{.*}} -> tensor<64x1000xf32>
// choose-tiles: #piton.schedule<rows,
// assign-buffers: piton.dispatch {{.*}} : !piton.buffer)
// tile-kernels: piton.lanes {{.*}} reduce ["max
// tile-kernels: piton.lanes {{.*}} reduce ["add"]
func.func @softmax(%x: tensor<64x1000xf32>) -> tensor<64x1000xf32> {
  %y = nd.softmax %x : (tensor<64x1000xf32>) -> tensor<64x1000xf32>
  return %y : tensor<64x1000xf32>
}
