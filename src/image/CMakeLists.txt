pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libisal libjpeg libwebp OpenEXR stb)
pkg_check_modules(tiff REQUIRED libtiff-4>=4.5)  # Only its headers: tiff.cpp loads it at run time.
halation_floor(image halation_color PkgConfig::codecs ${CMAKE_DL_LIBS})
target_include_directories(halation_image SYSTEM PRIVATE ${tiff_INCLUDE_DIRS})
