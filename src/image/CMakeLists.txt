pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libisal libjpeg OpenEXR stb)
halation_floor(image halation_color PkgConfig::codecs)
