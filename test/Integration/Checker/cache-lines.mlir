// Two blocks set one value each, `%apart` elements apart. On the device, each core's cache writes
// back whole 64-byte lines.

// DEFINE: %{run} = piton-run %s --check --blocks=2 --input=64xf32=0 --entry
// RUN: %{run}=together --input=index=15 2>&1 | FileCheck %s --check-prefix=TOGETHER
// RUN: %{run}=together --input=index=16 2>&1 | %nothing
// RUN: %{run}=together --input=index=15 --allow=device 2>&1 | %nothing
// RUN: %{run}=copied 2>&1 | %nothing

// Block 0 cleans the line of this element, or with -1 its whole cache, and then block 1 writes.
// RUN: %{run}=in_turn --input=index=15 2>&1 | %nothing
// RUN: %{run}=in_turn --input=index=-1 2>&1 | %nothing
// RUN: %{run}=in_turn --input=index=16 2>&1 | FileCheck %s --check-prefix=OTHER-LINE

!global = memref<64xf32>
!part = memref<?xf32>

func.func @together(%y: !global, %apart: index) {
  %one = arith.constant 1.0 : f32
  %block = lt.get_block_idx : index
  %at = arith.muli %block, %apart : index
  // TOGETHER: :[[@LINE+2]]:3: warning: 'lt.set_value' op writes into a 64-byte line that block 0 writes too{{.*}} element 15 of %y
  // TOGETHER: :[[@LINE+1]]:3: note: block 0 writes into it here; give each block whole lines, or write with lt.data_copy_pad
  lt.set_value %y, %one at(%at) : !global, f32
  // Without a barrier, this comes too late.
  lt.data_cache_clean_and_invalid %y mode(all) : !global
  return
}

func.func @copied(%y: !global) {
  %one = arith.constant 1.0 : f32
  %block = lt.get_block_idx : index
  %t = lt.alloc : !lt.tensor<8xf32, vecout>
  lt.set_value %t, %one at(0) : !lt.tensor<8xf32, vecout>, f32
  %mine = lt.slice %y offset(%block) : !global -> !part
  lt.data_copy_pad %mine, %t blocks(1, 4, 0, 0) : !part, !lt.tensor<8xf32, vecout>
  return
}

func.func @in_turn(%y: !global, %cleaned: index) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %block = lt.get_block_idx : index
  %is_first = arith.cmpi eq, %block, %c0 : index
  %cleans_all = arith.cmpi slt, %cleaned, %c0 : index
  scf.if %is_first {
    lt.set_value %y, %one at(0) : !global, f32
    scf.if %cleans_all {
      %elsewhere = lt.slice %y offset(48) : !global -> !part
      lt.data_cache_clean_and_invalid %elsewhere mode(all) : !part
    } else {
      %line = lt.slice %y offset(%cleaned) : !global -> !part
      lt.data_cache_clean_and_invalid %line mode(line) : !part
    }
  }
  lt.sync_all
  scf.if %is_first {
  } else {
    // OTHER-LINE: :[[@LINE+1]]:5: warning: {{.*}} 64-byte line that block 0 writes too
    lt.set_value %y, %one at(1) : !global, f32
  }
  return
}
