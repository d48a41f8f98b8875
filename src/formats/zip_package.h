#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/buffer.h"
#include "core/limits.h"
#include "formats/source.h"

struct zip;  // NOLINT(readability-identifier-naming): libzip's own.

namespace halation {

// The ZIP archive that a 3MF or an .npz file is, and the allowance of memory that its content may grow into.
// Every failure is a FileError.
class ZipPackage {
public:
    // The allowance is `base` bytes, and a multiple of the file's size.
    explicit ZipPackage(const Source& source, uint64_t base = limits::package_base);

    // One spelling for all those of a part's name, which ignores case and may be escaped like a URL.
    [[nodiscard]] static std::string key_of(std::string_view name);

    [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(key_of(name)); }
    [[nodiscard]] const std::map<std::string, uint64_t>& entries() const { return entries_; }
    [[nodiscard]] Buffer<char> read(std::string_view name);

    // Takes from the allowance, before the memory is allocated.
    void spend(uint64_t bytes, std::string_view place);

    [[noreturn]] void fail(std::string_view place, std::string_view cause) const;

private:
    const Source& source_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::map<std::string, uint64_t> entries_;  // Each key's place in the archive.
    uint64_t allowance_;
    uint64_t spent_ = 0;
};

}  // namespace halation
