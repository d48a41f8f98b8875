# Only the fuzz preset can link this. The others know of it so that clang-tidy does.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzzer PRIVATE halation_formats halation_animate)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
