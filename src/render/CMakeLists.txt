halation_floor(render halation_raster halation_radiosity ${CMAKE_DL_LIBS})
halation_add_kernels(render Kernels raster shade trace)

# Without fused multiply-adds, every instruction set snaps vertices alike, and so covers the same samples.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/raster/rasterizer_kernel.cpp
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
# Shading loops test what their material has. This lets GCC make a copy of each loop for each answer.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/render/raster_frame_kernel.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:--param=max-unswitch-insns=1000>)
