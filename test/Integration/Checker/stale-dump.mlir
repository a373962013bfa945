// RUN: not piton-run %s --check 2>&1 | FileCheck %s

!tile = !lt.tensor<?xf32, vecin>
!queue = !lt.queue<?xf32, vecin>

func.func @stale_dump() {
  %q = lt.queue buffers(1) size(8) : !queue
  %t = lt.alloc_tensor %q : !queue -> !tile
  lt.free_tensor %q, %t : !queue, !tile
  lt.dump_tensor %t : !tile
  // CHECK: :[[@LINE-1]]:3: error: {{.*}} [use after free fault
  return
}
