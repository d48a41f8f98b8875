#pragma once

#include <halation/error.h>

#include <string>
#include <vector>

namespace halation::simulate {

// Plain values and vectors of them, to or from bytes. One function lists them for both ways.
class Archive {
public:
    Archive() = default;  // For saving.
    explicit Archive(std::string_view saved) : left_(saved), restores_(true) {}

    void operator()(auto&... values) { (transfer(values), ...); }

    // Values whose count both sides know.
    template <class T>
    void run(T* values, size_t count) {
        static_assert(std::is_trivially_copyable_v<T>);
        need(count, sizeof(T));
        size_ += count * sizeof(T);
        if (restores_) {
            left_.remove_prefix(left_.copy(reinterpret_cast<char*>(values), count * sizeof(T)));
        } else if (keeps_) {
            bytes_.append(reinterpret_cast<const char*>(values), count * sizeof(T));
        }
    }

    // How many bytes transfer(archive) saves.
    [[nodiscard]] static size_t size_of(const auto& transfer) {
        Archive archive;
        archive.keeps_ = false;
        transfer(archive);
        return archive.size_;
    }
    // Those bytes.
    [[nodiscard]] static std::string bytes_of(const auto& transfer) {
        Archive archive;
        archive.bytes_.reserve(size_of(transfer));
        transfer(archive);
        return std::move(archive.bytes_);
    }

    [[nodiscard]] bool restores() const { return restores_; }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    template <class T>
    void transfer(T& value) {
        run(&value, 1);
    }

    template <class T, class Allocator>
    void transfer(std::vector<T, Allocator>& values) {
        uint64_t count = values.size();
        transfer(count);
        need(count, sizeof(T));
        values.resize(count);
        run(values.data(), count);
    }

    void need(uint64_t count, size_t size) const {
        if (restores_ && count > left_.size() / size) throw Error("the saved simulation is cut short");
    }

    std::string bytes_;
    std::string_view left_;
    size_t size_ = 0;
    bool restores_ = false, keeps_ = true;
};

}  // namespace halation::simulate
