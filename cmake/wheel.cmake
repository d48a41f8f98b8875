# What pip installs beside the Python module. The module and the programs share one copy of the library, and the
# library finds halation-assimp in its own folder.
install(TARGETS halation halation-assimp halation-viewer halation_library DESTINATION halation/bin COMPONENT python)
set_target_properties(halation halation-viewer PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(_halation PROPERTIES INSTALL_RPATH $ORIGIN/bin)

# These are otherwise loaded at run time, where auditwheel would not see them.
target_link_libraries(halation_library PRIVATE -Wl,--push-state,--no-as-needed ${tiff_LINK_LIBRARIES}
                                               ${zip_LINK_LIBRARIES} -Wl,--pop-state)
