#include "core/library.h"

#include <halation/error.h>

#include <dlfcn.h>
#include <fmt/format.h>

namespace halation {

void* library_function(const char* name, std::initializer_list<const char*> files, std::string_view purpose) {
    if (void* linked = dlsym(RTLD_DEFAULT, name)) return linked;
    for (const char* file : files) {
        void* library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
        if (void* function = library ? dlsym(library, name) : nullptr) return function;
    }
    throw Error(fmt::format("{} needs {}, which is not installed", purpose, fmt::join(files, " or ")));
}

}  // namespace halation
