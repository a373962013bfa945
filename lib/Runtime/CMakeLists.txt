# What compiled code calls. It uses neither LLVM nor MLIR.
add_library(PitonRuntime STATIC
  Arena.cpp
  Block.cpp
  Fiber.cpp
  Format.cpp
  Heap.cpp
  Launcher.cpp
  Print.cpp
  Queue.cpp
  Symbols.cpp
  Tensors/Host.cpp
  Tensors/Indices.cpp
  Tensors/Lapack.cpp
  Tensors/Memory.cpp
  Tensors/Parallel.cpp
  Tensors/Sort.cpp
  Tensors/SortAvx2.cpp
  Tensors/SortAvx512.cpp
  Tensors/SortPortable.cpp
  ThreadPool.cpp
  Watch/Buffers.cpp
  Watch/Definedness.cpp
  Watch/ExplainHtml.cpp
  Watch/ExplainText.cpp
  Watch/Ops.cpp
  Watch/Overlap.cpp
  Watch/Pipes.cpp
  Watch/Record.cpp
  Watch/Watcher.cpp)
target_include_directories(PitonRuntime PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_options(PitonRuntime PRIVATE -fno-exceptions)
target_link_libraries(PitonRuntime PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
