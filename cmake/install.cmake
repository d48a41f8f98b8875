# What `cmake --install` and CPack deliver. docs/install.md shows the layout.

# Until 1.0, each minor version may change the interface.
set_target_properties(halation_library PROPERTIES VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
install(TARGETS halation-assimp DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/halation)
if(NOT PROJECT_IS_TOP_LEVEL)  # Another project's programs need only enough to run.
  install(TARGETS halation_library LIBRARY NAMELINK_SKIP)
  return()
endif()

install(TARGETS halation)
install(TARGETS halation-viewer DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/halation)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_LIBEXECDIR}/halation ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(halation-viewer PROPERTIES INSTALL_RPATH $ORIGIN/${library_folder})
install(TARGETS halation_library EXPORT halationTargets)
install(DIRECTORY include/halation TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES src/color/cie/NOTICE TYPE DOC)

include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/halation)
write_basic_package_version_file(halationConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT halationTargets NAMESPACE halation:: DESTINATION ${config_folder})
install(FILES cmake/halationConfig.cmake ${PROJECT_BINARY_DIR}/halationConfigVersion.cmake
        DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The halation authors")
set(CPACK_PACKAGE_DESCRIPTION "The halation command, and the C++ library with its headers and CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# dpkg-shlibdeps sees neither what is loaded at run time nor what the headers include.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libtiff6, libzip4 | libzip4t64 | libzip5, libglm-dev")
include(CPack)
