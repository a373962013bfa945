# Finds MLIR and clang 22, or says what to install.

find_program(PITON_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(PITON_LLVM_CONFIG)
  execute_process(COMMAND ${PITON_LLVM_CONFIG} --prefix
                  OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
find_package(MLIR QUIET CONFIG HINTS ${llvm_prefix})

if(NOT MLIR_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22 OR NOT EXISTS ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen)
  if(NOT MLIR_FOUND)
    set(problem "no MLIR was found")
  elseif(LLVM_VERSION_MAJOR EQUAL 22)
    set(problem "${LLVM_TOOLS_BINARY_DIR} has no mlir-tblgen")
  else()
    set(problem "${MLIR_DIR} has version ${LLVM_PACKAGE_VERSION}")
  endif()
  message(FATAL_ERROR
    "Piton needs LLVM and MLIR 22 with their headers and tools, but ${problem}. Install them with\n"
    "  apt-get install llvm-22-dev libmlir-22-dev mlir-22-tools clang-22 libclang-22-dev libclang-cpp22-dev\n"
    "or set the environment variable MLIR_DIR to the lib/cmake/mlir folder of your own build.")
endif()

# Clang's own CMake package would need every one of its tools to be installed.
find_library(PITON_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_path(PITON_CLANG_HEADERS clang/Frontend/CompilerInstance.h HINTS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(NOT PITON_CLANG_LIBRARY OR NOT PITON_CLANG_HEADERS)
  message(FATAL_ERROR
    "Piton reads C++ with clang 22, but ${LLVM_INSTALL_PREFIX} lacks libclang-cpp or its headers. Install them with\n"
    "  apt-get install libclang-22-dev libclang-cpp22-dev\n"
    "or, in your own build of LLVM, add clang to LLVM_ENABLE_PROJECTS.")
endif()

set(PITON_MLIR_LIBRARIES MLIR LLVM)
if(PITON_SELF_CONTAINED)
  # Upstream's targets for these archives would bring the shared LLVM in too. lld takes from them
  # only what is used, in any order.
  file(GLOB PITON_MLIR_LIBRARIES ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  file(GLOB PITON_CLANG_LIBRARY ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a)
  list(APPEND PITON_MLIR_LIBRARIES z libzstd.a)
endif()
