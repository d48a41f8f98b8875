# Most of a small file's compile time goes on its headers. With CMAKE_UNITY_BUILD, the files that a target has in one
# folder are compiled as one batch, which parses those once. CMake leaves out any file that has flags of its own.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)  # No limit, so a new file never moves another to a different batch.

# In a batch these would be about other files' names, and about types that seem to come from a header.
set(in_a_batch $<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>>)
add_compile_options($<${in_a_batch}:-Wno-shadow> $<${in_a_batch}:$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>>)

# GCC spends an eighth of its time collecting garbage, unless it may keep this many kilobytes.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>)

# For a target whose sources are in several folders.
function(halation_batch_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src)
    string(MAKE_C_IDENTIFIER ${folder} batch)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
  endforeach()
endfunction()
