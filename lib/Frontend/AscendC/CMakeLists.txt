piton_library(PitonAscendC LINKS PitonLTDialect ${PITON_CLANG_LIBRARY} SOURCES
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
