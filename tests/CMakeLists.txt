find_package(GTest REQUIRED)

# The longest programs run in parts, and first, so that no core waits for them at the end.
function(halation_add_test_in_shards floor)
  foreach(shard RANGE 3)
    add_test(NAME ${floor}_${shard} COMMAND test_${floor})
    set_tests_properties(${floor}_${shard} PROPERTIES COST 1 ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
  endforeach()
endfunction()

# One program per floor, so that working on a low floor builds nothing above it.
get_property(floors GLOBAL PROPERTY HALATION_FLOORS)
foreach(floor ${floors})
  file(GLOB sources CONFIGURE_DEPENDS ${floor}/*.cpp)
  if(sources)
    add_executable(test_${floor} ${sources})
    target_include_directories(test_${floor} PRIVATE .)
    target_link_libraries(test_${floor} PRIVATE halation_${floor} GTest::gmock GTest::gtest_main)
    if(floor MATCHES "^(formats|simulate|jobs)$")
      halation_add_test_in_shards(${floor})
    else()
      add_test(NAME ${floor} COMMAND test_${floor})
    endif()
  endif()
endforeach()
target_link_libraries(test_simulate PRIVATE halation_formats)  # To read scenes from text.
target_link_libraries(test_cuda PRIVATE halation_jobs)
set_source_files_properties(cuda/host_processor.cpp PROPERTIES COMPILE_OPTIONS "-O1;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
target_link_libraries(test_animate PRIVATE halation_jobs)  # To pose real models.
# These only call the library, and optimising them would take longer than running them.
foreach(floor core scene animate structure formats simulate cuda jobs)
  target_compile_options(test_${floor} PRIVATE -O0)
endforeach()
set_source_files_properties(jobs/sampling_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(test_trace PRIVATE halation_cuda)  # The BVHs are traversed by kernels.

foreach(floor cuda jobs)
  target_compile_definitions(test_${floor} PRIVATE HALATION_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
endforeach()
set_source_files_properties(formats/grid_test.cpp formats/mutation_test.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/fuzz
                            COMPILE_DEFINITIONS HALATION_SEEDS="${PROJECT_SOURCE_DIR}/fuzz/seeds")
add_dependencies(test_formats halation-assimp)

add_executable(test_cli cli/arguments_test.cpp cli/cli_test.cpp cli/datasets_test.cpp cli/light_test.cpp)
target_include_directories(test_cli PRIVATE .)
target_compile_options(test_cli PRIVATE -O0)
target_link_libraries(test_cli PRIVATE halation_image GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE HALATION_PROGRAM="$<TARGET_FILE:halation>"
                                            HALATION_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
add_dependencies(test_cli halation)
add_test(NAME cli COMMAND test_cli)

if(HALATION_PYTHON)
  add_test(NAME viewer COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider tests/viewer
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(viewer PROPERTIES ENVIRONMENT HALATION_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 240 COST 2)

  # The C++ in the docs. A snippet may hide a name of its context, and need not use what it finds.
  file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
  add_custom_command(OUTPUT snippets.cpp DEPENDS docs/extract_snippets.py ${pages} VERBATIM
                     COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/docs/extract_snippets.py snippets.cpp ${pages})
  add_executable(test_docs snippets.cpp)
  target_include_directories(test_docs PRIVATE .)
  target_compile_options(test_docs PRIVATE -O0 -Wno-shadow -Wno-unused -Wno-unused-parameter)
  target_link_libraries(test_docs PRIVATE halation::halation GTest::gtest_main)
  add_test(NAME docs COMMAND test_docs)
endif()

add_test(NAME options_page_is_current
         COMMAND sh -c "\"$0\" | diff - \"$1\"" $<TARGET_FILE:make_options_page> ${PROJECT_SOURCE_DIR}/docs/options.md)
add_test(NAME scene_schema_is_current
         COMMAND sh -c "\"$0\" | diff - \"$1\"" $<TARGET_FILE:make_scene_docs> ${PROJECT_SOURCE_DIR}/docs/scene.schema.json)
add_test(NAME scene_page_is_current
         COMMAND sh -c "page=$(\"$0\" \"$1\") && printf '%s\\n' \"$page\" | diff - \"$1\"" $<TARGET_FILE:make_scene_docs>
                 ${PROJECT_SOURCE_DIR}/docs/scene-files.md)

add_executable(thumbnail ${PROJECT_SOURCE_DIR}/examples/thumbnail.cpp)
target_link_libraries(thumbnail PRIVATE halation::halation)
add_test(NAME example_runs COMMAND thumbnail ${PROJECT_SOURCE_DIR}/examples/first-light.glb thumbnail.png)
add_executable(energy ${PROJECT_SOURCE_DIR}/examples/energy.cpp)
target_include_directories(energy PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_test(NAME energy_example_runs COMMAND energy energy.svg)
