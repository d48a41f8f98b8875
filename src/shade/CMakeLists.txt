halation_floor(shade halation_stage)
