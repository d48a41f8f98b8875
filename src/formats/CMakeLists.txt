find_package(simdjson REQUIRED)
halation_floor(formats halation_scene simdjson::simdjson)

pkg_check_modules(three_mf REQUIRED IMPORTED_TARGET GLOBAL minizip pugixml)
target_link_libraries(halation_formats PUBLIC PkgConfig::three_mf)
