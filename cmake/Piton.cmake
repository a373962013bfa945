# How Piton's libraries, tools and generated files are declared.

# libstdc++ 12 uses a function that it deprecates itself, in stable_sort.
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-deprecated-declarations
                    $<$<BOOL:${PITON_WERROR}>:-Werror>)
# GCC 12 sees an overlap that cannot be wherever a literal is added to a std::string.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(PITON_SANITIZERS)
  add_compile_options(-fsanitize=${PITON_SANITIZERS} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${PITON_SANITIZERS})
endif()
if(PITON_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(PITON_CCACHE ccache)
if(PITON_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${PITON_CCACHE})
endif()

add_custom_target(piton-generated)

# What everything that uses MLIR is compiled with.
add_library(PitonUpstream INTERFACE)
target_include_directories(PitonUpstream INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(PitonUpstream SYSTEM INTERFACE
  ${PROJECT_BINARY_DIR}/include ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(PitonUpstream INTERFACE ${PITON_MLIR_LIBRARIES})
target_compile_definitions(PitonUpstream INTERFACE PITON_VERSION="${PROJECT_VERSION}")
# A run's time is spent in MLIR, LLVM and the compiled code, so -O1 costs nothing and builds faster.
target_compile_options(PitonUpstream INTERFACE
  -fno-exceptions $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti> $<$<CONFIG:Release>:-O1>
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# Parsing these takes longer than compiling most files.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(PitonPrecompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(PitonPrecompiled PRIVATE PitonUpstream)
target_precompile_headers(PitonPrecompiled PRIVATE
  <mlir/Dialect/Arith/IR/Arith.h> <mlir/Dialect/Func/IR/FuncOps.h> <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h> <mlir/Dialect/SCF/IR/SCF.h> <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/Dialect/Tensor/IR/Tensor.h> <mlir/IR/BuiltinOps.h> <mlir/IR/DialectImplementation.h> <mlir/IR/Matchers.h>
  <mlir/Pass/Pass.h> <mlir/Pass/PassManager.h> <mlir/Transforms/DialectConversion.h>
  <mlir/Dialect/Linalg/IR/Linalg.h> <mlir/IR/IRMapping.h> <mlir/IR/Dominance.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/TypeSwitch.h> <llvm/Support/FormatVariadic.h>
  <piton/Dialect/Piton/IR/KernelOps.h> <piton/Dialect/Piton/IR/TensorOps.h>)
add_dependencies(PitonPrecompiled piton-generated)

# piton_library(NAME [SHARED|OBJECT] SOURCES files... [LINKS libraries...] [PRECOMPILE headers...])
function(piton_library name)
  cmake_parse_arguments(ARG "SHARED;OBJECT" "" "SOURCES;LINKS;PRECOMPILE" ${ARGN})
  if(ARG_SHARED)
    add_library(${name} SHARED ${ARG_SOURCES})
    target_link_libraries(${name} PRIVATE PitonUpstream ${ARG_LINKS})
    # The precompiled header was made without the macro that CMake would define.
    set_target_properties(${name} PROPERTIES DEFINE_SYMBOL "")
  else()
    if(ARG_OBJECT)
      add_library(${name} OBJECT ${ARG_SOURCES})
    else()
      add_library(${name} STATIC ${ARG_SOURCES})
    endif()
    target_link_libraries(${name} PUBLIC PitonUpstream ${ARG_LINKS})
  endif()
  if(ARG_PRECOMPILE)
    target_precompile_headers(${name} PRIVATE ${ARG_PRECOMPILE})
  else()
    target_precompile_headers(${name} REUSE_FROM PitonPrecompiled)
  endif()
  add_dependencies(${name} piton-generated)
endfunction()

# piton_tablegen(FILE.td OUTPUT flags...): OUTPUT is named from the folder of FILE.td.
function(piton_tablegen source output)
  cmake_path(GET source PARENT_PATH folder)
  set(path ${CMAKE_CURRENT_BINARY_DIR}/${folder}/${output})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${path}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} --write-if-changed -o ${path} -d ${path}.d
    DEPENDS ${source} DEPFILE ${path}.d COMMENT "Generating ${folder}/${output}")
  string(MAKE_C_IDENTIFIER "generate/${folder}/${output}" target)
  add_custom_target(${target} DEPENDS ${path})
  add_dependencies(piton-generated ${target})
endfunction()

# piton_tablegen_pair(FILE.td STEM KIND flags...) makes STEM.h.inc and STEM.cpp.inc.
function(piton_tablegen_pair source stem kind)
  piton_tablegen(${source} ${stem}.h.inc -gen-${kind}-decls ${ARGN})
  piton_tablegen(${source} ${stem}.cpp.inc -gen-${kind}-defs ${ARGN})
endfunction()
