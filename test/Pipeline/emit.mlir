// Compiled code is vector code, calls no maths library, and names the lines it came from.
//
// REQUIRES: x86_64
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{(exp|log|sqrt)f[^ ]*[(@]|__(extend|trunc)[hs]f}}'

// RUN: piton-compile %s --emit=llvm --cpu=haswell | %{check} --check-prefix=LLVM
// RUN: piton-compile %s --emit=asm --cpu=x86-64 | %{check} --check-prefix=ASM -DSQRT=sqrtps -DREGISTER=xmm
// RUN: piton-compile %s --emit=asm --cpu=haswell | %{check} --check-prefix=ASM -DSQRT=vsqrtps -DREGISTER=ymm
// RUN: piton-compile %s --emit=asm --cpu=skylake-avx512 \
// RUN:   | %{check} --check-prefix=ASM -DSQRT=vsqrtps -DREGISTER=zmm

!g = memref<1024xf16>
!t = !lt.tensor<1024xf16, vecin>

// ASM: .file {{[0-9]+}} {{.*}}emit.mlir"
func.func @main(%x: !g, %y: !g {piton.out}) {
  %t = lt.alloc : !t
  lt.data_copy %t, %x count(1024) : !t, !g
  lt.exp %t, %t count(1024) : !t, !t
  lt.ln %t, %t count(1024) : !t, !t
  // LLVM: call <16 x float> @llvm.sqrt.v16f32({{.*}} !dbg ![[AT:[0-9]+]]
  // LLVM: !DIFile(filename: "emit.mlir"
  // LLVM: ![[AT]] = !DILocation(line: [[@LINE+3]],
  // ASM: .loc {{[0-9]+}} [[@LINE+2]] 3
  // ASM: [[SQRT]] {{.*}}[[REGISTER]]
  lt.rsqrt %t, %t count(1024) : !t, !t
  lt.data_copy %y, %t count(1024) : !g, !t
  return
}
