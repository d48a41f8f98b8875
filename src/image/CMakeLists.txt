halation_floor(image halation_color PkgConfig::isal PkgConfig::jpeg PkgConfig::webp PkgConfig::openexr PkgConfig::stb
               ${CMAKE_DL_LIBS})
target_include_directories(halation_image SYSTEM PRIVATE ${tiff_INCLUDE_DIRS})  # tiff.cpp loads it at run time.
