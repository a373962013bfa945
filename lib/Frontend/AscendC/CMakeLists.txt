# Much of it works on LLVM's IR, whose names Piton's usual headers would make ambiguous.
set(headers <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <mlir/Dialect/Arith/IR/Arith.h> <mlir/Dialect/Func/IR/FuncOps.h> <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h> <mlir/Dialect/SCF/IR/SCF.h> <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/Dialect/Vector/IR/VectorOps.h> <mlir/IR/Matchers.h> <mlir/Pass/PassManager.h>
  <llvm/ADT/TypeSwitch.h> <llvm/Support/FormatVariadic.h>)
piton_library(PitonAscendC LINKS PitonLTDialect ${PITON_CLANG_LIBRARY} PRECOMPILE ${headers} SOURCES
  ApiNames.cpp
  Clang/Compiler.cpp
  Clang/Parse.cpp
  Clang/Signatures.cpp
  Clang/TilingHeader.cpp
  Flatten/Aggregates.cpp
  Flatten/Arrays.cpp
  Flatten/Checks.cpp
  Flatten/Flatten.cpp
  Flatten/Globals.cpp
  Flatten/OddWidths.cpp
  Flatten/Promote.cpp
  Flatten/Recursion.cpp
  Frontend.cpp
  Recorded.cpp
  Translate/CountedLoops.cpp
  Translate/Ops.cpp
  Translate/Pointers.cpp
  Translate/Printing.cpp
  Translate/Provenance.cpp
  Translate/Scalars.cpp
  Translate/Structure.cpp
  Translate/Translator.cpp)
add_dependencies(PitonAscendC piton-ascendc-headers)
# Clang finds its own headers, and the system's, from where its driver lies.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/piton/Frontend/AscendC/ClangDriver.inc
     CONTENT "\"${LLVM_TOOLS_BINARY_DIR}/clang++\"\n")
