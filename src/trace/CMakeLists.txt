find_package(embree REQUIRED)
halation_floor(trace halation_stage embree)
target_compile_definitions(halation_trace PRIVATE HALATION_EMBREE_VERSION=${EMBREE_VERSION_MAJOR})
