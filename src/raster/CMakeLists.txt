halation_floor(raster halation_stage)
