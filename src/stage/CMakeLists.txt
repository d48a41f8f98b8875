halation_floor(stage halation_animate meshoptimizer::meshoptimizer)

add_custom_command(OUTPUT tables.cpp COMMAND make_tables tables.cpp DEPENDS make_tables VERBATIM)
target_sources(halation_stage PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tables.cpp)
