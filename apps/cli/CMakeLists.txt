file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(halation ${sources})
# It starts sooner with its own copy of the library, but a wheel is smaller without.
target_link_libraries(halation PRIVATE $<IF:$<BOOL:${SKBUILD}>,halation::halation,halation_jobs> CLI11::CLI11 fmt::fmt
                                       nlohmann_json::nlohmann_json)
target_compile_definitions(halation PRIVATE HALATION_VERSION="${PROJECT_VERSION}")
file(RELATIVE_PATH helpers ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/halation)
set_source_files_properties(view.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_HELPERS_FROM_PROGRAM="${helpers}")
set_target_properties(halation PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
