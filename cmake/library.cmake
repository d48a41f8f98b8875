# halation::halation is all the floors as one shared library. Its users need only its headers and GLM's.
add_library(halation_library SHARED)
add_library(halation::halation ALIAS halation_library)

get_property(floors GLOBAL PROPERTY HALATION_FLOORS)
foreach(floor ${floors})
  get_target_property(type halation_${floor} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    target_sources(halation_library PRIVATE $<TARGET_OBJECTS:halation_${floor}>)
  endif()
endforeach()

target_link_libraries(halation_library PUBLIC glm::glm PRIVATE halation_jobs)
target_compile_features(halation_library PUBLIC cxx_std_20)
target_include_directories(halation_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(halation_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map
                                             LINKER:-Bsymbolic-functions)
set_target_properties(halation_library PROPERTIES OUTPUT_NAME halation EXPORT_NAME halation LINKER_LANGUAGE CXX
                                                  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
