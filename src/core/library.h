#pragma once

#include <initializer_list>
#include <string_view>

namespace halation {

// A function of a library that few runs need, and that would slow every start if it were linked. It is taken
// from the program if that does link it. Throws Error, saying what `purpose` needs, if it is not installed.
[[nodiscard]] void* library_function(const char* name, std::initializer_list<const char*> files,
                                     std::string_view purpose);

}  // namespace halation
