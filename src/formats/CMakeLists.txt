find_package(simdjson REQUIRED)
halation_floor(formats halation_scene simdjson::simdjson)

find_package(pugixml REQUIRED GLOBAL)
pkg_check_modules(zip REQUIRED libzip)  # Only its headers: 3mf/package.cpp loads it at run time.
target_include_directories(halation_formats SYSTEM PRIVATE ${zip_INCLUDE_DIRS})
target_link_libraries(halation_formats PUBLIC pugixml::pugixml ${CMAKE_DL_LIBS})
