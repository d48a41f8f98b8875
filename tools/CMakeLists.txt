add_executable(make_tables make_tables.cpp lobes.cpp studio.cpp)
target_link_libraries(make_tables PRIVATE halation_image)
