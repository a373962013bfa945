// How a kernel walks memory decides its strategy, and a remark gives the reason.
//
// REQUIRES: x86_64
// RUN: piton-opt %s --piton-set-target=cpu=haswell --piton-choose-tiles=remarks \
// RUN:   --verify-diagnostics | FileCheck %s
// RUN: grep -v // %s | piton-opt --piton-choose-tiles -o /dev/null 2>&1 | count 0

#id = affine_map<(i, j) -> (i, j)>
#turned = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#line = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>
#column = affine_map<(i, j) -> (j)>
#lhs = affine_map<(i, j, k) -> (i, k)>
#rhs = affine_map<(i, j, k) -> (k, j)>
#sums = affine_map<(i, j, k) -> (i, j)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
#transpose = {indexing_maps = [#turned, #id], iterator_types = ["parallel", "parallel"]}
#spread = {indexing_maps = [#row, #id], iterator_types = ["parallel", "parallel"]}
#along_rows = {indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"]}
#by_row = {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}
#total = {indexing_maps = [#line, #all], iterator_types = ["reduction"]}
#along_columns = {indexing_maps = [#id, #column], iterator_types = ["reduction", "parallel"]}
#matmul = {indexing_maps = [#lhs, #rhs, #sums],
           iterator_types = ["parallel", "parallel", "reduction"]}
!m = tensor<1024x1024xf32>
!v = tensor<1024xf32>
!narrow = tensor<1024x3xf32>
!long = tensor<1000000xf32>

// CHECK: @map({{.*}}#piton.schedule<elementwise, tile = [1, 4096]>
// expected-remark @below {{@map gets #piton.schedule<elementwise, tile = [1, 4096]>: it has no}}
piton.kernel @map(%x: !m, %out: !m) -> !m {
  %y = linalg.generic #unary ins(%x : !m) outs(%out : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// CHECK: @turn({{.*}}#piton.schedule<transpose, tile = [64, 64], registers = [8]>
// expected-remark @below {{a load crosses its innermost loop}}
piton.kernel @turn(%x: !m, %out: !m) -> !m {
  %y = linalg.generic #transpose ins(%x : !m) outs(%out : !m) {
  ^bb0(%a: f32, %acc: f32):
    linalg.yield %a : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// CHECK: @three_channels({{.*}}#piton.schedule<interleave, tile = [1, 1024]>
// expected-remark @below {{its last axis is too short to fill a register}}
piton.kernel @three_channels(%x: !v, %out: !narrow) -> !narrow {
  %y = linalg.generic #spread ins(%x : !v) outs(%out : !narrow) {
  ^bb0(%a: f32, %acc: f32):
    linalg.yield %a : f32
  } -> !narrow
  piton.kernel_yield %y : !narrow
}

// CHECK: @row_sums({{.*}}#piton.schedule<rows, tile = [4, 1024]>
// expected-remark @below {{it reduces along memory}}
piton.kernel @row_sums(%x: !m, %out: !v) -> !v {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : !v) -> !v
  %y = linalg.generic #along_rows ins(%x : !m) outs(%zeros : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  piton.kernel_yield %y : !v
}

// CHECK: @normalize({{.*}}#piton.schedule<rows, tile = [4, 1024]>
// expected-remark @below {{each row stays in cache from one sweep to the next}}
piton.kernel @normalize(%x: !m, %out: !m) -> !m {
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : !v
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : !v) -> !v
  %total = linalg.generic #along_rows ins(%x : !m) outs(%zeros : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  %y = linalg.generic #by_row ins(%x, %total : !m, !v) outs(%out : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// CHECK: @one_sum({{.*}}#piton.schedule<split_rows, tile = [
// expected-remark @below {{its rows are long, and too few for the threads}}
piton.kernel @one_sum(%x: !long, %out: tensor<f32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<f32>) -> tensor<f32>
  %y = linalg.generic #total ins(%x : !long) outs(%zeros : tensor<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> tensor<f32>
  piton.kernel_yield %y : tensor<f32>
}

// CHECK: @column_sums({{.*}}#piton.schedule<columns, tile = [{{[0-9]+}}, 1024], registers = [4]>
// expected-remark @below {{it reduces across memory}}
piton.kernel @column_sums(%x: !m, %out: !v) -> !v {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : !v) -> !v
  %y = linalg.generic #along_columns ins(%x : !m) outs(%zeros : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  piton.kernel_yield %y : !v
}

// CHECK: @product({{.*}}#piton.schedule<matmul, tile = [
// expected-remark @below {{the sums fill the registers, and a panel fits in the second cache}}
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

// CHECK: @running_sums({{.*}}#piton.schedule<scan, tile = [1024]>
// expected-remark @below {{it is a scan}}
piton.kernel @running_sums(%x: !m, %out: !m) -> !m {
  %y = piton.scan %x axis 0 : !m -> !m
  piton.kernel_yield %y : !m
}

// CHECK: @scatter({{.*}}#piton.schedule<in_order>
// expected-remark @below {{its op takes its elements in an order of its own}}
piton.kernel @scatter(%x: !v, %places: tensor<1024xi32>, %out: !v) -> !v {
  %y = piton.scatter %x at %places axis 0 batch_axes 0 : !v, tensor<1024xi32> -> !v
  piton.kernel_yield %y : !v
}
