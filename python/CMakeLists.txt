find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# For the sources of nanobind itself.
add_compile_options(-Wno-shadow)
set(batched ${CMAKE_UNITY_BUILD})
set(CMAKE_UNITY_BUILD OFF)

# The stable ABI is used from Python 3.12 on.
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(_halation STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(_halation PROPERTIES UNITY_BUILD "${batched}")
target_link_libraries(_halation PRIVATE halation::halation fmt::fmt)
target_include_directories(_halation PRIVATE ${PROJECT_SOURCE_DIR}/src)  # For rules that it shares with the readers.
target_compile_definitions(_halation PRIVATE HALATION_VERSION="${PROJECT_VERSION}")
# Another extension may hold another version of a library that we link statically.
target_link_options(_halation PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _halation LIBRARY DESTINATION halation COMPONENT python EXCLUDE_FROM_ALL)

# With this folder of the build on PYTHONPATH, the package works as if installed.
set(package ${CMAKE_CURRENT_BINARY_DIR}/halation)
set_target_properties(_halation PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package}/bin)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/halation halation/*.py halation/*.pyi)
foreach(file ${files})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/halation/${file} ${package}/${file} SYMBOLIC)
endforeach()
foreach(program halation halation-assimp)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${program} ${package}/bin/${program} SYMBOLIC)
endforeach()

if(HALATION_TESTS)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES COST 2 ENVIRONMENT
                       "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};HALATION_PROGRAM=${PROJECT_BINARY_DIR}/halation")
endif()
