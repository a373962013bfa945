# libPiton: the C API.
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
piton_library(PitonCAPI SHARED
  SOURCES Call.cpp Callbacks.cpp Compile.cpp Infer.cpp Lease.cpp OlderGlibc.cpp Piton.cpp
          SharedOutputs.cpp Tensors.cpp Variables.cpp
  LINKS PitonDriver)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(PITON_SELF_CONTAINED)
  # No symbol of its LLVM may meet one of another LLVM in the process.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/self-contained.map)
  target_link_options(PitonCAPI PRIVATE LINKER:--gc-sections,--icf=safe,--no-undefined
                      LINKER:--defsym=arc4random=piton_random_word)
endif()
set_target_properties(PitonCAPI PROPERTIES OUTPUT_NAME Piton EXPORT_NAME Piton LINK_DEPENDS ${exports})
# The C API only ever grows, so every release has one SONAME. A wheel would hold a copy for each link.
set_target_properties(PitonCAPI PROPERTIES SOVERSION 0)
if(NOT SKBUILD)
  set_target_properties(PitonCAPI PROPERTIES VERSION ${PROJECT_VERSION})
endif()
target_link_options(PitonCAPI PRIVATE LINKER:--version-script=${exports})
target_include_directories(PitonCAPI INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_include_directories(PitonCAPI SYSTEM PUBLIC $<BUILD_INTERFACE:${DLPACK_INCLUDE_DIR}>)
