# halation_floor(NAME [LIBRARY...]) makes the library halation_NAME from the sources in the current folder.
function(halation_floor name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "_kernel\\.cpp$")  # See kernels.cmake.
  add_library(halation_${name} STATIC ${sources})
  target_include_directories(halation_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(halation_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY HALATION_FLOORS ${name})
endfunction()
