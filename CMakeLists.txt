cmake_minimum_required(VERSION 3.25)
project(Piton VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(PITON_WERROR "Treat warnings as errors" OFF)
option(PITON_FUZZERS "Build piton-fuzz; it needs Clang and a sanitizer" OFF)
set(PITON_SANITIZERS "" CACHE STRING "A value for -fsanitize, such as address,undefined")

find_package(MLIR REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Piton needs MLIR 22, but MLIR_DIR (${MLIR_DIR}) has ${LLVM_PACKAGE_VERSION}")
endif()
find_package(Threads REQUIRED)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Piton)

add_subdirectory(include/piton)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(docs)
add_subdirectory(test)
