find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(halation ${sources})
target_link_libraries(halation PRIVATE halation::halation CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(halation PRIVATE HALATION_VERSION="${PROJECT_VERSION}")
set_target_properties(halation PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
