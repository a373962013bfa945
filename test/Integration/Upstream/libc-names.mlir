// A program's own names never replace the C functions that its code calls, nor the reverse.
//
// DEFINE: %{run} = piton-run %s --entry=exit --input=f32=7 --input=3xf32=9 --input=3xf32=0 --expect=f32=3 --expect=f32=-7 --expect=3xf32=9
// RUN: %{run} -O0
// RUN: %{run}

memref.global @memmove : memref<f32> = dense<4.0>

func.func @fmodf(%a: f32, %b: f32) -> f32 {
  %negated = arith.negf %a : f32
  return %negated : f32
}
func.func @memcpy() { return }
func.func private @malloc() { return }

func.func @exit(%x: f32, %from: memref<?xf32>, %to: memref<?xf32> {piton.out}) -> (f32, f32) {
  call @memcpy() : () -> ()
  call @malloc() : () -> ()
  memref.copy %from, %to : memref<?xf32> to memref<?xf32>
  %cell = memref.get_global @memmove : memref<f32>
  %four = memref.load %cell[] : memref<f32>
  %remainder = arith.remf %x, %four : f32
  %own = call @fmodf(%x, %four) : (f32, f32) -> f32
  return %remainder, %own : f32, f32
}
