foreach(tool ${PITON_TOOLS})
  add_executable(${tool} ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE PitonDriver)
  # Executables are position-independent in another way than the precompiled header.
  target_compile_options(${tool} PRIVATE -fPIC)
  set_target_properties(${tool} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_precompile_headers(${tool} REUSE_FROM PitonPrecompiled)
endforeach()
