# Writes page_files.cpp, which holds each file of page/ as a string.
file(GLOB files ${CMAKE_CURRENT_LIST_DIR}/page/*)
foreach(file ${files})
  get_filename_component(name ${file} NAME)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(WRITE page_files.cpp "#include \"server.h\"\n"
     "const std::map<std::string_view, std::string_view> halation::viewer::page_files{\n${entries}};\n")
