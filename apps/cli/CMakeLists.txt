find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(halation main.cpp reports.cpp)
target_link_libraries(halation PRIVATE halation::halation CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(halation PRIVATE HALATION_VERSION="${PROJECT_VERSION}")
set_target_properties(halation PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
