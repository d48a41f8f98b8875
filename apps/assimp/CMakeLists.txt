file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(halation-assimp ${sources})
target_link_libraries(halation-assimp PRIVATE halation_formats assimp::assimp)
set_target_properties(halation-assimp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(halation_jobs halation-assimp)

# Programs in the build's subfolders look for it where installed ones do.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/halation)
file(CREATE_LINK ../../halation-assimp ${PROJECT_BINARY_DIR}/libexec/halation/halation-assimp SYMBOLIC)
