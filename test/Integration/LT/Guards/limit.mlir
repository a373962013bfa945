// RUN: %python %S/../Inputs/faults.py %s

func.func @buffer(%n: index) {
  // FAULT 268435457: needs 1073741828 bytes, but Piton limits a local buffer or queue to 1073741824
  %t = lt.alloc size(%n) : !lt.tensor<?xf32, veccalc>
  return
}

func.func @queue(%buffers: index, %n: index) {
  // FAULT 64 8388608: needs 2147483648 bytes
  // FAULT 65 8: has buffers(65), which is out of range
  %q = lt.queue buffers(%buffers) size(%n) : !lt.queue<?xf32, vecin>
  return
}

func.func @recursion(%n: index) {
  // FAULT 0: recurses too deeply
  call @recursion(%n) : (index) -> ()
  return
}
