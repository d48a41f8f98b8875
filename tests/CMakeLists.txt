find_package(GTest REQUIRED)

# One program per floor, so that working on a low floor builds nothing above it.
get_property(floors GLOBAL PROPERTY HALATION_FLOORS)
foreach(floor ${floors})
  file(GLOB sources CONFIGURE_DEPENDS ${floor}/*.cpp)
  if(sources)
    add_executable(test_${floor} ${sources})
    target_include_directories(test_${floor} PRIVATE .)
    target_link_libraries(test_${floor} PRIVATE halation_${floor} GTest::gmock GTest::gtest_main)
    add_test(NAME ${floor} COMMAND test_${floor})
  endif()
endforeach()
