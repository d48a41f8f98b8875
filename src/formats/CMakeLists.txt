# Draco's shared library would slow every start.
halation_floor(formats halation_animate halation_structure simdjson::simdjson draco::draco_static meshoptimizer::meshoptimizer
               nlohmann_json::nlohmann_json pugixml::pugixml ${CMAKE_DL_LIBS})
target_include_directories(halation_formats SYSTEM PRIVATE ${zip_INCLUDE_DIRS})  # zip_package.cpp loads it at run time.
# Only toml++'s headers are used, so that there is one shared library less to load.
target_include_directories(halation_formats SYSTEM PRIVATE
                           $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
# Its macros configure toml++.
set_source_files_properties(scene_file/toml.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(NOT SKBUILD)  # pip's prefix is a temporary folder.
  set(assimp_folder ${CMAKE_INSTALL_FULL_LIBEXECDIR}/halation)
endif()
set_source_files_properties(assimp/child.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_ASSIMP_FOLDER="${assimp_folder}")
