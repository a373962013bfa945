# A user's project, in the languages that LANGUAGES lists.
cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES ${LANGUAGES})
find_package(Piton 0.1 REQUIRED)

foreach(kind STATIC SHARED)
  piton_add_library(kernels_${kind} ${kind} square.mlir more/negate.mlir OPTIONS -O0)
  add_executable(ahead_${kind} ahead.c)
  target_link_libraries(ahead_${kind} PRIVATE kernels_${kind})
endforeach()

add_executable(in_memory in_memory.c)
target_link_libraries(in_memory PRIVATE Piton::Piton)
