halation_floor(jobs halation_render halation_formats)
add_library(halation::halation ALIAS halation_jobs)
