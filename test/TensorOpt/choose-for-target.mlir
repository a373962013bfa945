// Tiles grow with the target's caches, and what is held in registers with their width and number.
//
// REQUIRES: x86_64
// RUN: piton-opt %s --piton-set-target=cpu=haswell --piton-choose-tiles \
// RUN:   | FileCheck %s --check-prefix=HASWELL
// RUN: piton-opt %s --piton-set-target=cpu=znver3 --piton-choose-tiles \
// RUN:   | FileCheck %s --check-prefix=TWICE-L2
// RUN: piton-opt %s --piton-set-target=cpu=skylake-avx512 --piton-choose-tiles \
// RUN:   | FileCheck %s --check-prefix=AVX512
// RUN: piton-opt %s --piton-set-target='triple=aarch64-linux-gnu cpu=neoverse-n1' \
// RUN:   --piton-choose-tiles | FileCheck %s --check-prefix=TWICE-L1

#id = affine_map<(i, j) -> (i, j)>
#turned = affine_map<(i, j) -> (j, i)>
#lhs = affine_map<(i, j, k) -> (i, k)>
#rhs = affine_map<(i, j, k) -> (k, j)>
#sums = affine_map<(i, j, k) -> (i, j)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
#transpose = {indexing_maps = [#turned, #id], iterator_types = ["parallel", "parallel"]}
#matmul = {indexing_maps = [#lhs, #rhs, #sums],
           iterator_types = ["parallel", "parallel", "reduction"]}
!m = tensor<4096x4096xf32>

// HASWELL: <elementwise, tile = [1, 4096]>
// TWICE-L1: <elementwise, tile = [1, 8192]>
piton.kernel @map(%x: !m, %out: !m) -> !m {
  %y = linalg.generic #unary ins(%x : !m) outs(%out : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// HASWELL: <transpose, {{.*}} registers = [8]>
// AVX512: <transpose, {{.*}} registers = [16]>
piton.kernel @turn(%x: !m, %out: !m) -> !m {
  %y = linalg.generic #transpose ins(%x : !m) outs(%out : !m) {
  ^bb0(%a: f32, %acc: f32):
    linalg.yield %a : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// HASWELL: <matmul, tile = [{{[0-9]+}}, 16, 2048], registers = [6, 16]>
// TWICE-L2: <matmul, tile = [{{[0-9]+}}, 16, 4096], registers = [6, 16]>
// AVX512: <matmul, {{.*}} registers = [6, 64]>
piton.kernel @product(%x: !m, %w: !m, %out: !m) -> !m {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : !m) -> !m
  %y = linalg.generic #matmul ins(%x, %w : !m, !m) outs(%zeros : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %p = arith.mulf %a, %b : f32
    %r = arith.addf %acc, %p : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

!bytes = tensor<320x320xi8>

// The widest tile: five registers leave none of them idle.
// AVX512: <matmul, {{.*}} registers = [4, 320]>
piton.kernel @product_of_bytes(%x: !bytes, %w: !bytes, %out: !bytes) -> !bytes {
  %zero = arith.constant 0 : i8
  %zeros = linalg.fill ins(%zero : i8) outs(%out : !bytes) -> !bytes
  %y = linalg.generic #matmul ins(%x, %w : !bytes, !bytes) outs(%zeros : !bytes) {
  ^bb0(%a: i8, %b: i8, %acc: i8):
    %p = arith.muli %a, %b : i8
    %r = arith.addi %acc, %p : i8
    linalg.yield %r : i8
  } -> !bytes
  piton.kernel_yield %y : !bytes
}
