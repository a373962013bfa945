# The tests compute their answers with NumPy, which the first Python on the path may lack.
function(piton_has_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(PITON_PYTHON python3 HINTS /usr/bin VALIDATOR piton_has_numpy)
find_program(PITON_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})

function(piton_script name command)
  file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}
    CONTENT "#!/bin/sh\nexec '${command}' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()
piton_script(piton-python ${PITON_PYTHON})
piton_script(piton-lit ${PITON_LIT})

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Every build compiles the fuzzers, so that they keep up with the code that they call.
piton_library(PitonFuzzers OBJECT SOURCES Fuzz/Inputs/Fuzzers.cpp LINKS PitonDriver)
if(PITON_FUZZERS)
  add_executable(piton-fuzz)
  target_link_libraries(piton-fuzz PRIVATE PitonFuzzers)
  target_link_options(piton-fuzz PRIVATE -fsanitize=fuzzer)
endif()
