find_package(simdjson REQUIRED)
halation_floor(formats halation_scene simdjson::simdjson)
