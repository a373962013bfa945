// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=' lt.{{[a-z_]+}} %' --implicit-check-not=unrealized < %t.mlir

!t = !lt.tensor<256xf32, vecin>
!any = !lt.tensor<?xf32, vecin>
!q = !lt.queue<256xf32, vecin>

// CHECK-LABEL: func @literals_need_no_guards
// CHECK-NOT: piton.guard
// CHECK: %[[T:.*]] = piton.alloc %c1024_i64
// CHECK-NOT: piton.guard
// CHECK: piton.lanes %c100_i64 {
// CHECK-NEXT: %[[X:.*]] = piton.read %[[T]][%c512_i64]
// CHECK-NEXT: %[[Y:.*]] = arith.mulf %[[X]], %arg0
// CHECK-NEXT: piton.write %[[Y]], %[[T]][%c0_i64]
func.func @literals_need_no_guards(%s: f32) {
  %t = lt.alloc : !t
  %half = lt.slice %t offset(128) : !t -> !any
  lt.muls %t, %half, %s count(100) : !t, !any, f32
  return
}

// CHECK-LABEL: func @full_dense_masks_are_a_count
// CHECK-COUNT-2: piton.lanes %c256_i64 {
func.func @full_dense_masks_are_a_count() {
  %t = lt.alloc : !t
  lt.abs %t, %t mask(64) repeat(4) strides(1, 1, 8, 8) : !t, !t
  lt.abs %t, %t mask_bits(-1, 0) repeat(4) : !t, !t
  return
}

// CHECK-LABEL: func @strides_become_bytes
// CHECK: piton.lanes %c128_i64 period 64
// CHECK-NEXT: %[[ON:.*]] = piton.active %c1023_i64, %c0_i64
// CHECK-NEXT: piton.read {{.*}} strides(%c96_i64, %c32_i64) if %[[ON]]
// CHECK: piton.write {{.*}} strides(%c64_i64, %c512_i64) if %[[ON]]
func.func @strides_become_bytes() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.abs %b, %a mask(10) repeat(2) strides(2, 3, 16, 1) : !t, !t
  return
}

// CHECK-LABEL: func @guards_come_before_the_work
// CHECK: piton.guard {{.*}} "parameter" "has count({0})
// CHECK: piton.guard {{.*}} "alignment"
// CHECK: piton.guard {{.*}} "bounds" "writes up to element {0} of its destination
// CHECK: piton.lanes
func.func @guards_come_before_the_work(%at: index, %n: index, %s: f32) {
  %t = lt.alloc : !t
  %view = lt.slice %t offset(%at) : !t -> !any
  lt.duplicate %view, %s count(%n) : !any, f32
  return
}

// CHECK-LABEL: func @own_mask_stays_in_the_register
// CHECK: piton.set_register "mask_low", %c7_i64
// CHECK: piton.lanes
// CHECK: piton.get_register "mask_low"
// CHECK: piton.active
func.func @own_mask_stays_in_the_register() {
  %t = lt.alloc : !t
  lt.abs %t, %t mask(3) repeat(2) : !t, !t
  lt.abs %t, %t mask(current) repeat(2) : !t, !t
  return
}

// With a block stride of 0, later lanes would read what earlier ones of the same repeat wrote.
// CHECK-LABEL: func @reused_block_goes_through_scratch
// CHECK: %[[SCRATCH:.*]] = piton.alloc scratch
// CHECK: piton.write %{{.*}}, %[[SCRATCH]]
// CHECK: each_repeat
// CHECK: piton.read %[[SCRATCH]]
func.func @reused_block_goes_through_scratch(%s: f32) {
  %t = lt.alloc : !t
  lt.adds %t, %t, %s mask(64) repeat(2) strides(0, 0, 1, 1) : !t, !t, f32
  return
}

// CHECK-LABEL: func @global_writes_are_not_padded
// CHECK: %[[G:.*]] = piton.address %arg0
// CHECK: piton.write %{{.*}}, %[[G]][%c0_i64] : f32
func.func @global_writes_are_not_padded(%g: memref<7xf32>) {
  %t = lt.alloc : !t
  lt.data_copy_pad %g, %t blocks(1, 28, 0, 0) : memref<7xf32>, !t
  return
}

// CHECK-LABEL: func private @tensor_is_taken_apart
// CHECK-SAME: -> (!piton.buffer, i64, i64, i64)
// CHECK: arith.select {{.*}} : !piton.buffer
func.func private @tensor_is_taken_apart(%a: !any, %b: !any, %c: i1) -> !any {
  %either = arith.select %c, %a, %b : !any
  return %either : !any
}

// CHECK-LABEL: func @queue_may_deadlock
// CHECK: piton.call "queue_init"
// CHECK: piton.call "deque" {{.*}} {bookkeeping}
// CHECK: piton.guard {{.*}} "deadlock"
func.func @queue_may_deadlock() {
  %q = lt.queue buffers(2) : !q
  %t = lt.deque %q : !q -> !t
  return
}

// CHECK-LABEL: func @only_sync_all_costs_anything
// CHECK-NEXT: piton.call "sync_all"
// CHECK-NEXT: return
func.func @only_sync_all_costs_anything() {
  %unused = lt.queue buffers(2) : !q
  lt.set_flag pipes(v, s) id(0)
  lt.wait_flag pipes(v, s) id(0)
  lt.pipe_barrier pipe(all)
  lt.sync_all
  return
}
