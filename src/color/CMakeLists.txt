halation_floor(color halation_core)
