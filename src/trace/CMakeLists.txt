halation_floor(trace halation_stage)
