# What a wheel carries so that it needs no toolchain: the headers that kernels may include, and the
# notices of all that is not Piton's own. FindToolchain.cmake picks LLVM's archives.

set(system ${PROJECT_BINARY_DIR}/share/piton/system)
add_custom_command(OUTPUT ${system} DEPENDS utils/copy_system_headers.py
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/utils/copy_system_headers.py
          ${LLVM_TOOLS_BINARY_DIR}/clang++ ${system})
add_custom_target(piton-system-headers ALL DEPENDS ${system})
install(DIRECTORY ${system} DESTINATION share/piton)

file(GLOB cxx_library RELATIVE /usr/share/doc /usr/share/doc/libstdc++-*-dev)
foreach(package llvm-22-dev libmlir-22-dev libclang-22-dev libzstd-dev libdlpack-dev libc6-dev linux-libc-dev ${cxx_library})
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME ${package}.txt)
endforeach()
# Those notices refer to these texts.
foreach(text Apache-2.0 GPL-2 GPL-3 LGPL-2.1)
  install(FILES /usr/share/common-licenses/${text} DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
endforeach()
file(GLOB notice ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${notice} DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME nanobind.txt)
