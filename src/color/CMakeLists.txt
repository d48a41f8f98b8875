halation_floor(color halation_core)
halation_add_kernels(color ColorKernels)

# Each of the CIE's tables becomes the rows of an array.
foreach(table observer d65)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cie/${table}.csv)
  file(STRINGS cie/${table}.csv rows REGEX "^[0-9]")
  list(JOIN rows "},\n{" rows)
  file(CONFIGURE OUTPUT cie_${table}.inc CONTENT "{${rows}}\n")
endforeach()
target_include_directories(halation_color PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
