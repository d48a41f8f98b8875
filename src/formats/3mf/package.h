#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/buffer.h"
#include "formats/source.h"

namespace halation::three_mf {

// The ZIP archive that a 3MF file is, and the allowance of memory that its content may grow into.
// Every failure is a FileError.
class Package {
public:
    explicit Package(const Source& source);

    // One spelling for all those of a part's name, which ignores case and may be escaped like a URL.
    [[nodiscard]] static std::string key_of(std::string_view name);

    [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(key_of(name)); }
    [[nodiscard]] Buffer<char> read(std::string_view name);

    // Takes from the allowance, before the memory is allocated.
    void spend(uint64_t bytes, std::string_view place);

    [[noreturn]] void fail(std::string_view place, std::string_view cause) const;

private:
    struct Entry {
        std::span<const std::byte> stored;
        uint64_t size = 0;
        uint32_t crc = 0;
        bool deflated = false;
        std::string_view fault;  // Why it cannot be read, which matters only if it is needed.
    };

    void list_entries(void* archive);

    const Source& source_;
    std::map<std::string, Entry> entries_;
    uint64_t allowance_;
    uint64_t spent_ = 0;
};

}  // namespace halation::three_mf
