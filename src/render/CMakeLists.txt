halation_floor(render halation_raster halation_shade halation_trace ${CMAKE_DL_LIBS})
halation_add_kernels(halation_render)
