// REQUIRES: x86_64
// DEFINE: %{vectorize} = --piton-vectorize-lanes --canonicalize --cse
// DEFINE: %{check} = FileCheck %s --implicit-check-not=piton.lanes
// RUN: piton-opt %s --piton-set-target=cpu=skylake-avx512 %{vectorize} \
// RUN:   | %{check} --check-prefixes=CHECK,AVX512 -D#N=16
// RUN: piton-opt %s --piton-set-target=cpu=haswell %{vectorize} \
// RUN:   | %{check} --check-prefixes=CHECK,AVX2 -D#N=8
// RUN: piton-opt %s --piton-vectorize-lanes=scalar | %{check} --check-prefix=SCALAR --implicit-check-not=vector

// CHECK-LABEL: func @one_tail_masks_its_loads_too
// CHECK: scf.for
// CHECK: piton.load %arg0[%{{[^ ]*}}] -> vector<[[#N]]xf32>
// CHECK-NOT: ] if
// CHECK: scf.if
// CHECK: %[[X:.*]] = piton.load %arg0[%{{[^ ]*}}] if %[[MASK:[^ ]*]] : {{.*}} -> vector<[[#N]]xf32>
// CHECK: %[[Y:.*]] = arith.negf %[[X]]
// CHECK: piton.store %[[Y]] {{.*}} if %[[MASK]] :
// CHECK-NEXT: }
// CHECK-NEXT: return
// SCALAR-LABEL: func @one_tail_masks_its_loads_too
// SCALAR: scf.for
// SCALAR: piton.load {{.*}} -> f32
// SCALAR-NOT: scf.if
// SCALAR: return
func.func @one_tail_masks_its_loads_too(%in: !piton.buffer, %out: !piton.buffer, %n: i64) {
  %zero = arith.constant 0 : i64
  piton.lanes %n {
    %x = piton.read %in[%zero] : f32
    %y = arith.negf %x : f32
    piton.write %y, %out[%zero] : f32
  }
  return
}

// CHECK-LABEL: func @multiple_of_a_register_has_no_tail
// CHECK: piton.store {{.*}} vector<[[#N]]xf32>
// CHECK-NOT: {{scf.if|\] if}}
// CHECK: return
func.func @multiple_of_a_register_has_no_tail(%out: !piton.buffer, %rows: i64, %x: f32) {
  %width = arith.constant 16 : i64
  %n = arith.muli %rows, %width : i64
  piton.lanes %n {
    piton.write %x, %out[%rows] : f32
  }
  return
}

// CHECK-LABEL: func @narrow_integers_fill_the_register
// CHECK: arith.addi {{.*}} : vector<[[#mul(N,2)]]xi16>
func.func @narrow_integers_fill_the_register(%b: !piton.buffer, %n: i64) {
  piton.lanes %n {
    %x = piton.read %b[%n] : i16
    %y = arith.addi %x, %x : i16
    piton.write %y, %b[%n] : i16
  }
  return
}

// CHECK-LABEL: func @run_time_mask_on_a_local_buffer
// AVX512: piton.load {{.*}} if %[[MASK:[^ ]*]] : vector<16xi1> -> vector<16xf32>
// AVX512: piton.store {{.*}} if %[[MASK]] : vector<16xi1>
// AVX2-NOT: ] if
// AVX2: %[[BLEND:.*]] = arith.select {{.*}} : vector<8xi1>, vector<8xf32>
// AVX2: piton.store %[[BLEND]] : vector<8xf32>, %arg1[%{{[^ ]*}}]{{$}}
// AVX2-NOT: ] if
// CHECK: return
func.func @run_time_mask_on_a_local_buffer(%in: !piton.buffer, %out: !piton.buffer, %bits: i64) {
  %zero = arith.constant 0 : i64
  %n = arith.constant 256 : i64
  piton.lanes %n period 64 {
    %on = piton.active %bits, %zero
    %x = piton.read %in[%zero] if %on {padded} : f32
    piton.write %x, %out[%zero] if %on {padded} : f32
  }
  return
}

// A blend would write back bytes that may not exist, or that another block owns.
// CHECK-LABEL: func @unpadded_memory_is_never_blended
// CHECK-NOT: piton.load
// CHECK: piton.store {{.*}} if %{{.*}} : vector<[[#N]]xi1>
// CHECK-NOT: piton.load
// CHECK: return
func.func @unpadded_memory_is_never_blended(%out: !piton.buffer, %bits: i64, %x: f32) {
  %zero = arith.constant 0 : i64
  %n = arith.constant 256 : i64
  piton.lanes %n period 64 {
    %on = piton.active %bits, %zero
    piton.write %x, %out[%zero] if %on : f32
  }
  return
}

// CHECK-LABEL: func @idle_registers_vanish
// CHECK: piton.store {{.*}} vector<[[#N]]xf32>, %arg0[%{{[^ ]*}}]{{$}}
// AVX2: piton.store
// CHECK-NOT: piton.store
// CHECK: return
func.func @idle_registers_vanish(%out: !piton.buffer, %x: f32) {
  %zero = arith.constant 0 : i64
  %sixteen_lanes = arith.constant 0xFFFF : i64
  %n = arith.constant 256 : i64
  piton.lanes %n period 64 {
    %on = piton.active %sixteen_lanes, %zero
    piton.write %x, %out[%zero] if %on {padded} : f32
  }
  return
}

// CHECK-LABEL: func @run_time_stride_loads_whole_data_blocks
// CHECK-NOT: -> f32
// CHECK-COUNT-2: piton.load %arg0[%{{[^ ]*}}] -> vector<8xf32>
// CHECK-NOT: -> f32
// CHECK: piton.store {{.*}} : vector<[[#N]]xf32>
func.func @run_time_stride_loads_whole_data_blocks(%in: !piton.buffer, %out: !piton.buffer,
                                                   %block: i64, %repeat: i64) {
  %zero = arith.constant 0 : i64
  %n = arith.constant 256 : i64
  piton.lanes %n period 64 {
    %x = piton.read %in[%zero] strides(%block, %repeat) : f32
    piton.write %x, %out[%zero] : f32
  }
  return
}

// CHECK-LABEL: func @indexed_load_is_a_gather
// CHECK: piton.load %arg0[%arg2 + %{{.*}} : vector<[[#N]]xi32>]
// CHECK: scf.if
// CHECK: piton.load %arg0[%arg2 + %{{.*}} : vector<[[#N]]xi32>] if
func.func @indexed_load_is_a_gather(%in: !piton.buffer, %out: !piton.buffer, %n: i64) {
  piton.lanes %n {
    %at = piton.read %out[%n] : i32
    %x = piton.load %in[%n + %at : i32] -> i32
    piton.write %x, %out[%n] : i32
  }
  return
}

// CHECK-LABEL: func @tail_leaves_idle_lanes_out_of_a_result
// CHECK: scf.if
// CHECK: %[[X:.*]] = piton.load {{.*}} if %[[MASK:[^ ]*]] :
// CHECK: %[[LEAST:.*]] = arith.minsi %[[SO_FAR:.*]], %[[X]]
// CHECK: arith.select %[[MASK]], %[[LEAST]], %[[SO_FAR]]
func.func @tail_leaves_idle_lanes_out_of_a_result(%in: !piton.buffer, %n: i64) -> i32 {
  %least = piton.lanes %n reduce ["minsi"] -> i32 {
    %x = piton.read %in[%n] : i32
    piton.yield %x : i32
  }
  return %least : i32
}

// CHECK-LABEL: func @short_loops_store_in_pairs_without_avx512
// AVX512-COUNT-4: piton.load
// AVX512-COUNT-4: piton.store
// AVX2-COUNT-2: piton.load
// AVX2-COUNT-2: piton.store
// AVX2-COUNT-2: piton.load
// AVX2-COUNT-2: piton.store
// CHECK-NOT: piton.store
// CHECK: return
func.func @short_loops_store_in_pairs_without_avx512(%in: !piton.buffer, %out: !piton.buffer) {
  %zero = arith.constant 0 : i64
  %n = arith.constant 4096 : i64
  piton.lanes %n {
    %x = piton.read %in[%zero] : f32
    %y = arith.negf %x : f32
    piton.write %y, %out[%zero] : f32
  }
  return
}
