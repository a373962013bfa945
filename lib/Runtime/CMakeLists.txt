# What compiled code calls. It uses neither LLVM nor MLIR.
# This folder is also a project of its own, to build it for another architecture.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(PitonRuntime LANGUAGES CXX)
  find_package(Threads REQUIRED)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

add_library(PitonRuntime STATIC
  Arena.cpp
  Block.cpp
  Fiber.cpp
  Format.cpp
  Heap.cpp
  InstructionSets.cpp
  Launcher.cpp
  Library.cpp
  LocalAddresses.cpp
  Machine.cpp
  MemRefs.cpp
  Pages.cpp
  Print.cpp
  Queue.cpp
  Report.cpp
  Signals.cpp
  StringTable.cpp
  Symbols.cpp
  Tensors/Callbacks.cpp
  Tensors/Indices.cpp
  Tensors/Lapack.cpp
  Tensors/Memory.cpp
  Tensors/Once.cpp
  Tensors/Parallel.cpp
  Tensors/Show.cpp
  Tensors/Sort.cpp
  Tensors/SortAvx2.cpp
  Tensors/SortAvx512.cpp
  Tensors/SortPortable.cpp
  Tensors/Strings.cpp
  ThreadPool.cpp
  Watch/Buffers.cpp
  Watch/Counts.cpp
  Watch/Definedness.cpp
  Watch/ExplainHtml.cpp
  Watch/ExplainText.cpp
  Watch/Explanation.cpp
  Watch/Hazards.cpp
  Watch/Ops.cpp
  Watch/Overlap.cpp
  Watch/Pictures.cpp
  Watch/Pipes.cpp
  Watch/Places.cpp
  Watch/PlainOps.cpp
  Watch/Queues.cpp
  Watch/Races.cpp
  Watch/Record.cpp
  Watch/Reports.cpp
  Watch/Shadow.cpp
  Watch/Watcher.cpp)
target_include_directories(PitonRuntime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../../include>)
set_target_properties(PitonRuntime PROPERTIES
  CXX_STANDARD 20 CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON EXPORT_NAME Runtime)
target_compile_options(PitonRuntime PRIVATE -ffunction-sections)
target_link_libraries(PitonRuntime PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
