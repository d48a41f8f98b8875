cmake_minimum_required(VERSION 3.25)
project(halation VERSION 0.1.0 DESCRIPTION "A 3D engine that needs no GPU, display or driver" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

option(HALATION_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HALATION_PYTHON "Build the Python module" OFF)
option(HALATION_WERROR "Treat compiler warnings as errors" OFF)

# CMake's own default is no optimisation. Like the other flags here, this does not reach a parent project.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-fno-math-errno;-fno-semantic-interposition>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${HALATION_WERROR}>>:-Werror>")
find_program(HALATION_CCACHE ccache)
if(HALATION_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${HALATION_CCACHE})
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)
include(cmake/batches.cmake)
include(cmake/floors.cmake)
include(cmake/kernels.cmake)

foreach(floor core color image geometry structure scene animate formats stage raster shade trace radiosity simulate render cuda jobs)
  add_subdirectory(src/${floor})
endforeach()
include(cmake/library.cmake)

# A release compiles tuned code and the floors that the small programs link file by file, as batches would change what
# is inlined and what is linked.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  foreach(floor structure animate formats stage raster radiosity simulate render cuda jobs)
    set_target_properties(halation_${floor} PROPERTIES UNITY_BUILD ON)
  endforeach()
endif()
add_subdirectory(tools)
add_subdirectory(apps/assimp)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(apps/cli)
  add_subdirectory(apps/viewer)
  add_subdirectory(bench)
endif()

if(HALATION_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()

if(HALATION_PYTHON)
  add_subdirectory(python)
endif()

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  include(cmake/wheel.cmake)
else()
  include(cmake/install.cmake)
endif()
