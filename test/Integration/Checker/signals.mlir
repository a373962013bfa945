// Flags between blocks order what came before the set, for the blocks that wait, and nothing else.
// Each block writes its own data block, and reads that of block `own ^ %other`.

// DEFINE: %{run} = piton-run %s --check --blocks=4 --input=32xf32=0 --entry
// RUN: %{run}=all --input=index=3 --input=i1=0 2>&1 | %nothing
// RUN: not %{run}=all --input=index=3 --input=i1=1 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: %{run}=pair --input=index=1 2>&1 | %nothing
// RUN: not %{run}=pair --input=index=2 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not %{run}=no_wait --input=index=1 2>&1 | FileCheck %s --check-prefix=RACE

// In a chain, each block waits for the one before it, and so for all earlier ones.
// RUN: %{run}=chain --input=32xi32=0 --input=index=0 --input=i1=0 2>&1 | %nothing
// RUN: not %{run}=chain --input=32xi32=0 --input=index=0 --input=i1=1 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not %{run}=chain --input=32xi32=0 --input=index=3 --input=i1=0 2>&1 | FileCheck %s --check-prefix=RACE

// RACE: error: 'lt.data_copy' {{.*}} of %y, which has 32 [race fault

!tile = !lt.tensor<8xf32, vecin>
!work = !lt.tensor<8xi32, vecin>
!global = memref<32xf32>
!part = memref<8xf32>

func.func private @write(%y: !global) {
  %c8 = arith.constant 8 : index
  %one = arith.constant 1.0 : f32
  %block = lt.get_block_idx : index
  %at = arith.muli %block, %c8 : index
  %part = lt.slice %y offset(%at) : !global -> !part
  %t = lt.alloc : !tile
  lt.duplicate %t, %one count(8) : !tile, f32
  lt.data_copy %part, %t count(8) : !part, !tile
  return
}

func.func private @read(%y: !global, %other: index) {
  %c8 = arith.constant 8 : index
  %block = lt.get_block_idx : index
  %owner = arith.xori %block, %other : index
  %at = arith.muli %owner, %c8 : index
  %part = lt.slice %y offset(%at) : !global -> !part
  %t = lt.alloc : !tile
  lt.data_copy %t, %part count(8) : !tile, !part
  return
}

func.func @all(%y: !global, %other: index, %writes_late: i1) {
  func.call @write(%y) : (!global) -> ()
  lt.cross_core_set_flag mode(all) id(0)
  scf.if %writes_late {
    func.call @write(%y) : (!global) -> ()
  }
  lt.cross_core_wait_flag id(0)
  func.call @read(%y, %other) : (!global, index) -> ()
  // The same flag again orders the reads before the next writes.
  lt.cross_core_set_flag mode(all) id(0)
  lt.cross_core_wait_flag id(0)
  func.call @write(%y) : (!global) -> ()
  return
}

func.func @pair(%y: !global, %other: index) {
  func.call @write(%y) : (!global) -> ()
  lt.cross_core_set_flag mode(pair) id(3)
  lt.cross_core_wait_flag id(3)
  func.call @read(%y, %other) : (!global, index) -> ()
  return
}

func.func @no_wait(%y: !global, %other: index) {
  func.call @write(%y) : (!global) -> ()
  lt.cross_core_set_flag mode(all) id(0)
  func.call @read(%y, %other) : (!global, index) -> ()
  lt.cross_core_wait_flag id(0)
  return
}

// Here all blocks read the data block of block `%owner`.
func.func @chain(%y: !global, %flags: memref<32xi32>, %owner: index, %writes_late: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %block = lt.get_block_idx : index
  %work = lt.alloc : !work
  %has_previous = arith.cmpi ne, %block, %c0 : index
  scf.if %has_previous {
    %previous = arith.subi %block, %c1 : index
    lt.ib_wait %flags, %work block(%previous) id(0) : memref<32xi32>, !work
  }
  func.call @write(%y) : (!global) -> ()
  lt.ib_set %flags, %work block(%block) id(0) : memref<32xi32>, !work
  scf.if %writes_late {
    func.call @write(%y) : (!global) -> ()
  }
  %other = arith.xori %block, %owner : index
  func.call @read(%y, %other) : (!global, index) -> ()
  return
}
