cmake_minimum_required(VERSION 3.25)
project(halation VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(HALATION_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HALATION_PYTHON "Build the Python module" OFF)
option(HALATION_WERROR "Treat compiler warnings as errors" OFF)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-fno-math-errno;-fno-semantic-interposition>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${HALATION_WERROR}>>:-Werror>")

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)

include(cmake/floors.cmake)
include(cmake/kernels.cmake)

foreach(floor core color image geometry scene formats animate stage raster shade trace render jobs)
  add_subdirectory(src/${floor})
endforeach()
add_subdirectory(tools)
add_subdirectory(apps/assimp)
add_subdirectory(apps/cli)
add_subdirectory(bench)

if(HALATION_PYTHON)
  add_subdirectory(python)
endif()

if(HALATION_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
