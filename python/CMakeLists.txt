# The Python package. In a build folder, it can be imported from python/.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS Arrays.cpp Native.cpp)
get_target_property(nanobind_library _native LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
target_link_libraries(_native PRIVATE PitonCAPI)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR}/lib/CAPI)
set_target_properties(_native PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/piton INSTALL_RPATH "$ORIGIN/lib")

if(SKBUILD)
  install(TARGETS _native DESTINATION .)
else()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} piton/*.py piton/*.pyi piton/py.typed)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
  endforeach()
  # torch.compile finds its backends by their entry points, which pip takes from pyproject.toml.
  set(metadata ${CMAKE_CURRENT_BINARY_DIR}/piton_compiler.dist-info)
  file(WRITE ${metadata}/METADATA "Metadata-Version: 2.1\nName: piton-compiler\nVersion: ${PROJECT_VERSION}\n")
  file(WRITE ${metadata}/entry_points.txt "[torch_dynamo_backends]\npiton = piton.torch:backend\n")
endif()
