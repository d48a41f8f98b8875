find_package(assimp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(halation-assimp ${sources})
target_link_libraries(halation-assimp PRIVATE halation_formats assimp::assimp)
set_target_properties(halation-assimp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(halation_jobs halation-assimp)
