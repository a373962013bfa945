# A prefix that can be moved: everything finds the rest relative to itself, and LLVM where it is.

include(CMakePackageConfigHelpers)

if(SKBUILD)
  # A wheel holds no links, so a script leads -lPiton to the library.
  set(name_link NAMELINK_SKIP)
  file(CONFIGURE OUTPUT script/libPiton.so CONTENT "INPUT(libPiton.so.0)\n")
  install(FILES ${PROJECT_BINARY_DIR}/script/libPiton.so DESTINATION lib)
endif()
install(TARGETS PitonCAPI PitonRuntime ${PITON_TOOLS} EXPORT PitonTargets
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ${name_link} ARCHIVE DESTINATION lib)
install(DIRECTORY include/piton-c DESTINATION include)
install(EXPORT PitonTargets NAMESPACE Piton:: DESTINATION lib/cmake/Piton)
write_basic_package_version_file(PitonConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/PitonConfig.cmake ${PROJECT_BINARY_DIR}/PitonConfigVersion.cmake
        DESTINATION lib/cmake/Piton)

# The runtime's sources, to build it for another architecture.
install(DIRECTORY lib/Runtime DESTINATION share/piton/lib)
install(DIRECTORY include/piton/Runtime DESTINATION share/piton/include/piton)
install(DIRECTORY templates/ DESTINATION share/piton/templates)

# Messages and --help name these pages and examples.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/piton)
install(DIRECTORY docs examples DESTINATION share/piton
        PATTERN CMakeLists.txt EXCLUDE PATTERN lit.local.cfg EXCLUDE PATTERN __pycache__ EXCLUDE)
