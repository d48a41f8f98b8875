halation_floor(image halation_color)
