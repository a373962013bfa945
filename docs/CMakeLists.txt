# The reference pages are generated into the build folder, where a test compares them with those in
# reference/. The piton-docs target copies them there.
set(pages "")
list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
file(GLOB_RECURSE definitions ${PROJECT_SOURCE_DIR}/include/*.td)

# piton_reference(NAME TITLE FLAGS flags... SOURCES files.td...)
# A dialect's page also takes the examples in test/Docs/Families/NAME.mlir.
function(piton_reference name title)
  cmake_parse_arguments(ARG "" "" "FLAGS;SOURCES" ${ARGN})
  foreach(source ${ARG_SOURCES})
    string(MAKE_C_IDENTIFIER ${source} part)
    list(APPEND parts ${part}.txt)
    list(APPEND commands COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${ARG_FLAGS} ${includes}
         -I${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/piton/${source} -o ${part}.txt)
  endforeach()
  set(script ${PROJECT_SOURCE_DIR}/utils/tidy_reference.py)
  if(-gen-dialect-doc IN_LIST ARG_FLAGS)
    set(examples ${PROJECT_SOURCE_DIR}/test/Docs/Families/${name}.mlir)
    cmake_path(GET ARG_SOURCES PARENT_PATH folder)
    set(families --families ${examples} ${PROJECT_SOURCE_DIR}/include/piton/${folder})
  endif()
  add_custom_command(OUTPUT ${name}.md ${commands}
    COMMAND Python3::Interpreter ${script} ${title} ${parts} ${families} > ${name}.md
    DEPENDS ${definitions} ${script} ${examples} VERBATIM)
  set(pages ${pages} ${name}.md PARENT_SCOPE)
endfunction()

piton_reference(lt "The lt dialect" FLAGS -gen-dialect-doc -dialect=lt SOURCES Dialect/LT/IR/LTOps.td)
piton_reference(nd "The nd dialect" FLAGS -gen-dialect-doc -dialect=nd SOURCES Dialect/ND/IR/NDOps.td)
piton_reference(piton "The piton dialect" FLAGS -gen-dialect-doc -dialect=piton
                SOURCES Dialect/Piton/IR/AllOps.td)
piton_reference(passes "Passes" FLAGS -gen-pass-doc
                SOURCES Transforms/Passes.td Dialect/LT/Transforms/Passes.td Conversion/Passes.td
                        TensorOpt/Passes.td Codegen/Passes.td Device/Passes.td)

set(script ${PROJECT_SOURCE_DIR}/ascendc/list_api.py)
file(GLOB headers ${PROJECT_SOURCE_DIR}/ascendc/piton/*.h)
add_custom_command(OUTPUT ascendc.md
  COMMAND Python3::Interpreter ${script} ${LLVM_TOOLS_BINARY_DIR}/clang++ ${PROJECT_BINARY_DIR}/lt-ops.json
          ${PROJECT_BINARY_DIR}/share/piton/ascendc > ascendc.md
  DEPENDS piton-ascendc-headers ${definitions} ${headers} ${script} VERBATIM)
list(APPEND pages ascendc.md)

set(python ${PROJECT_SOURCE_DIR}/python)
set(list_lt Python3::Interpreter -B ${python}/list_lt.py ${python}/piton/lt)
set(list_nd Python3::Interpreter -B ${python}/list_nd.py ${python}/piton)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS ${python}/*.py)
add_custom_command(OUTPUT python-kernels.md COMMAND ${list_lt} > python-kernels.md
  DEPENDS ${modules} VERBATIM)
add_custom_command(OUTPUT python-tensors.md COMMAND ${list_nd} > python-tensors.md
  DEPENDS ${modules} VERBATIM)
list(APPEND pages python-kernels.md python-tensors.md)

set(nd_records ${PROJECT_BINARY_DIR}/nd-ops.json)
add_custom_command(OUTPUT ${nd_records} DEPENDS ${definitions}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen --dump-json ${includes} -I${PROJECT_SOURCE_DIR}/include
          ${PROJECT_SOURCE_DIR}/include/piton/Dialect/ND/IR/NDOps.td -o ${nd_records})

add_custom_target(piton-reference ALL DEPENDS ${pages} ${nd_records})
add_custom_target(piton-docs
  COMMAND ${CMAKE_COMMAND} -E copy ${pages} ${CMAKE_CURRENT_SOURCE_DIR}/reference
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/python/generate_lt.py ${PROJECT_BINARY_DIR}/lt-ops.json
          > ${PROJECT_SOURCE_DIR}/python/piton/lt/_formulas.py
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/python/generate_nd.py ${nd_records}
          > ${PROJECT_SOURCE_DIR}/python/piton/nd/_regular.py
  # These pages have the docstrings that the lines above have just written.
  COMMAND ${list_lt} > ${CMAKE_CURRENT_SOURCE_DIR}/reference/python-kernels.md
  COMMAND ${list_nd} > ${CMAKE_CURRENT_SOURCE_DIR}/reference/python-tensors.md
  DEPENDS piton-reference)
