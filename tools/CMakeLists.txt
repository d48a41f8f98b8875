add_executable(make_tables make_tables.cpp lobes.cpp studio.cpp)
target_link_libraries(make_tables PRIVATE halation_image)

if(HALATION_TESTS)
  add_executable(make_options_page make_options_page.cpp)
  target_link_libraries(make_options_page PRIVATE halation::halation fmt::fmt)
  add_executable(make_scene_docs make_scene_docs.cpp)
  target_link_libraries(make_scene_docs PRIVATE halation_jobs)
endif()
