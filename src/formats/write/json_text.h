#pragma once

#include <halation/math.h>

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

// JSON is built as text, from the inside out.
namespace halation::writing {

class JsonObject;

[[nodiscard]] std::string to_json(std::string_view text);
[[nodiscard]] std::string to_json(double number);
[[nodiscard]] std::string to_json(float number);
[[nodiscard]] std::string to_json(const JsonObject& object);

template <std::integral T>
[[nodiscard]] std::string to_json(T value) {
    if constexpr (std::same_as<T, bool>) return value ? "true" : "false";
    return std::to_string(value);
}

template <class T>
[[nodiscard]] std::string to_json(const std::vector<T>& items) {
    std::string text = "[";
    for (const T& item : items) (text += text.size() > 1 ? "," : "") += to_json(item);
    return text + "]";
}

template <int count, class T>
[[nodiscard]] std::string to_json(const glm::vec<count, T>& vector) {
    return to_json(std::vector(&vector[0], &vector[0] + count));
}

class JsonObject {
public:
    template <class T>
    JsonObject& set(std::string_view key, const T& value) {
        return set_text(key, to_json(value));
    }

    template <class T>
    JsonObject& set_unless(std::string_view key, const T& value, const std::type_identity_t<T>& implied) {
        return value == implied ? *this : set(key, value);
    }

    // glTF forbids empty arrays, and has no use for empty objects or names.
    template <class T>
    JsonObject& set_if_any(std::string_view key, const T& value) {
        return value.empty() ? *this : set(key, value);
    }

    [[nodiscard]] bool empty() const { return members_.empty(); }
    [[nodiscard]] const std::string& members() const { return members_; }

private:
    JsonObject& set_text(std::string_view key, std::string_view json);

    std::string members_;
};

// Returns the new item's index.
inline size_t append(std::vector<JsonObject>& array, JsonObject item) {
    array.push_back(std::move(item));
    return array.size() - 1;
}

}  // namespace halation::writing
