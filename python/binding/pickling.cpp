#include <halation/body.h>
#include <halation/medium.h>

#include <any>
#include <unordered_map>

#include "core/members.h"
#include "editing.h"
#include "material.h"
#include "scene/validate.h"

namespace halation::python {
namespace {

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

template <class T>
concept Shared = Is<T, std::shared_ptr<typename T::element_type>>;

struct Writer {
    std::string* bytes = nullptr;  // Without them it only counts.
    size_t count = 0;
    std::unordered_map<const void*, size_t> shared{{nullptr, 0}};
};

struct Reader {
    std::string_view bytes;
    std::vector<std::any> shared = std::vector<std::any>(1);
};

// One walk serves both ways: a const value goes to a Writer, and any other comes from a Reader.
template <class T>
void transfer(auto& stream, T& value);

template <class T>
void transfer_run(auto& stream, T* values, size_t count) {
    if constexpr (!std::is_trivially_copyable_v<T>) {
        for (size_t i = 0; i < count; ++i) transfer(stream, values[i]);
    } else if constexpr (std::is_const_v<T>) {
        if (stream.bytes) stream.bytes->append(reinterpret_cast<const char*>(values), count * sizeof(T));
        stream.count += count * sizeof(T);
    } else {
        std::string_view& bytes = stream.bytes;
        if (count > bytes.size() / sizeof(T)) throw std::invalid_argument("the pickled scene is cut short");
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values), count * sizeof(T)));
    }
}

// Returns the number that was written or read.
size_t transfer_number(auto& stream, size_t number) {
    std::conditional_t<Is<std::remove_reference_t<decltype(stream)>, Reader>, size_t, const size_t> held =
        number;
    transfer(stream, held);
    return held;
}

// What is shared stays so. The ray tracers rely on that of the meshes of one solid, which share its field.
template <class T>
void transfer_shared(Writer& writer, const std::shared_ptr<const T>& pointer) {
    const auto [entry, is_new] = writer.shared.try_emplace(pointer.get(), writer.shared.size());
    transfer_number(writer, entry->second);
    if (is_new) transfer(writer, *pointer);
}

template <class T>
void transfer_shared(Reader& reader, std::shared_ptr<const T>& pointer) {
    const size_t index = transfer_number(reader, 0);
    if (index == reader.shared.size()) {
        const auto read = std::make_shared<T>();
        reader.shared.emplace_back(read);
        transfer(reader, *read);
    }
    pointer = index == 0 ? nullptr : std::any_cast<std::shared_ptr<T>>(reader.shared.at(index));
}

template <class... Kinds>
void choose_kind(std::variant<Kinds...>& value, size_t kind) {
    value = std::array{std::variant<Kinds...>(Kinds())...}.at(kind);
}

template <class T>
void transfer(auto& stream, T& value) {
    constexpr bool reading = !std::is_const_v<T>;
    if constexpr (std::is_trivially_copyable_v<T>) {
        transfer_run(stream, &value, 1);
    } else if constexpr (Shared<T>) {
        transfer_shared(stream, value);
    } else if constexpr (requires { value.valueless_by_exception(); }) {
        [[maybe_unused]] const size_t kind = transfer_number(stream, value.index());
        if constexpr (reading) choose_kind(value, kind);
        std::visit([&](auto& chosen) { transfer(stream, chosen); }, value);
    } else if constexpr (requires { value.has_value(); }) {
        if (transfer_number(stream, value ? 1 : 0) == 0) return;
        if constexpr (reading) value.emplace();
        transfer(stream, *value);
    } else if constexpr (Is<T, std::filesystem::path>) {
        std::conditional_t<reading, std::string, const std::string&> name = value.native();
        transfer(stream, name);
        if constexpr (reading) value = name;
    } else if constexpr (std::ranges::range<T>) {
        [[maybe_unused]] const size_t count = transfer_number(stream, value.size());
        if constexpr (requires { value.resize(count); }) value.resize(count);
        transfer_run(stream, value.data(), value.size());
    } else if constexpr (Is<T, Material>) {
        for_each_member(value, [&](const char* /*name*/, auto& member) { transfer(stream, member); });
        transfer(stream, value.classic);
    } else {
        with_members(value, [&](auto&... member) { (transfer(stream, member), ...); });
    }
}

}  // namespace

std::string to_bytes(const Scene& scene) {
    std::string bytes;
    Writer writer{&bytes};
    transfer(writer, scene);
    return bytes;
}

size_t byte_count(const Scene& scene) {
    Writer counter;
    transfer(counter, scene);
    return counter.count;
}

Scene from_bytes(std::string_view bytes) {
    Scene scene;
    Reader reader{bytes};
    transfer(reader, scene);
    validate(scene);
    return scene;
}

}  // namespace halation::python
