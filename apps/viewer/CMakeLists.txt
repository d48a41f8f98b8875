# A program of its own, since cpp-httplib brings OpenSSL and brotli, which would slow every start of `halation`.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB page CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT page_files.cpp DEPENDS ${page} embed.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

add_executable(halation-viewer ${sources} page_files.cpp)
target_include_directories(halation-viewer PRIVATE .)
target_link_libraries(halation-viewer PRIVATE halation::halation PkgConfig::httplib fmt::fmt
                                              nlohmann_json::nlohmann_json)
set_target_properties(halation-viewer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
