# halation_floor(NAME [LIBRARY...]) makes the library halation_NAME from the sources in the current folder.
function(halation_floor name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "_kernel\\.cpp$")  # See kernels.cmake.
  if(sources)
    add_library(halation_${name} STATIC ${sources})
    set(scope PUBLIC)
  else()
    add_library(halation_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(halation_${name} ${scope} ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  if(name IN_LIST HALATION_UNOPTIMISED_FLOORS)  # Where optimising takes longer than the tests would save.
    target_compile_options(halation_${name} PRIVATE -O0)
  endif()
  target_link_libraries(halation_${name} ${scope} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY HALATION_FLOORS ${name})
endfunction()
