find_package(simdjson REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
# Draco's shared library would slow every start.
halation_floor(formats halation_scene simdjson::simdjson draco::draco_static meshoptimizer::meshoptimizer
               nlohmann_json::nlohmann_json)

find_package(pugixml REQUIRED GLOBAL)
pkg_check_modules(zip REQUIRED libzip)  # Only its headers: 3mf/package.cpp loads it at run time.
target_include_directories(halation_formats SYSTEM PRIVATE ${zip_INCLUDE_DIRS})
target_link_libraries(halation_formats PUBLIC pugixml::pugixml ${CMAKE_DL_LIBS})
set_source_files_properties(assimp/child.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_ASSIMP_FOLDER="${PROJECT_BINARY_DIR}")
