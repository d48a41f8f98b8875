#pragma once

// What the parts of the extension share. The package in ../halation checks shapes and converts types before
// it calls them, and describes them to users.
#include <halation/camera.h>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <span>
#include <utility>

#include "gil.h"

namespace halation::python {

namespace nb = nanobind;

template <class T, nb::ssize_t... Shape>
using Array = nb::ndarray<const T, nb::shape<Shape...>, nb::c_contig, nb::device::cpu>;

using Output = nb::ndarray<nb::numpy>;

// An array's memory as vectors or pixels.
template <class Element>
std::span<const Element> span_of(const auto& array) {
    return {reinterpret_cast<const Element*>(array.data()), array.nbytes() / sizeof(Element)};
}

template <class Container>
Container copy_of(const auto& array) {
    const auto elements = span_of<typename Container::value_type>(array);
    return Container(elements.begin(), elements.end());
}

inline std::span<const std::byte> bytes_of(const nb::bytes& bytes) {
    return {static_cast<const std::byte*>(bytes.data()), bytes.size()};
}

inline nb::bytes python_bytes(const auto& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

// Hands a vector's memory to NumPy, as components of type T.
template <class T, class Vector>
Output to_numpy(Vector values, std::initializer_list<size_t> shape) {
    auto* kept = new Vector(std::move(values));
    const nb::capsule owner(kept, [](void* vector) noexcept { delete static_cast<Vector*>(vector); });
    return {kept->data(), shape, owner, {}, nb::dtype<T>()};
}

// The same, with a row for each element.
template <class Component, class T>
Output rows_of(std::vector<T> values) {
    const size_t count = values.size();
    constexpr size_t row_bytes = sizeof(T);
    return to_numpy<Component>(std::move(values), {count, row_bytes / sizeof(Component)});
}

// Names from files need not be UTF-8.
inline nb::str text(const std::string& name) {
    return nb::steal<nb::str>(PyUnicode_DecodeUTF8(name.data(), std::ssize(name), "replace"));
}

inline nb::list texts(const std::vector<std::string>& names) {
    nb::list all;
    for (const std::string& name : names) all.append(text(name));
    return all;
}

// Of anything that was saved.
nb::tuple files_and_warnings(const auto& saved) { return nb::make_tuple(saved.files, texts(saved.warnings)); }

void bind_color(nb::module_& module);
void bind_frame(nb::module_& module);
void bind_geometry(nb::module_& module);
void bind_scene(nb::module_& module);

// Converts a T by way of the nested std::array that has the same layout.
template <class T, class Numbers>
struct LayoutCaster {
    using Caster = nb::detail::make_caster<Numbers>;
    T value{};

    bool from_python(nb::handle source, uint32_t flags, nb::detail::cleanup_list* cleanup) noexcept {
        Caster caster;
        if (!caster.from_python(source, flags, cleanup)) return false;
        value = std::bit_cast<T>(caster.value);
        return true;
    }
    static nb::handle from_cpp(const T& source, nb::rv_policy policy,
                               nb::detail::cleanup_list* cleanup) noexcept {
        return Caster::from_cpp(std::bit_cast<Numbers>(source), policy, cleanup);
    }

    // NOLINTBEGIN(readability-identifier-naming): nanobind looks these up.
    using Value = T;
    static constexpr auto Name = Caster::Name;
    template <class U>
    using Cast = nb::detail::movable_cast_t<U>;
    // NOLINTEND(readability-identifier-naming)
    template <class U>
    static constexpr bool can_cast() {
        return true;
    }
    explicit operator T*() { return &value; }
    explicit operator T&() { return value; }
    explicit operator T&&() { return std::move(value); }
};

}  // namespace halation::python

// A vector or a size is a list, and a matrix is a list of its columns.
namespace nanobind::detail {

template <int N, class T>
struct type_caster<glm::vec<N, T>> : halation::python::LayoutCaster<glm::vec<N, T>, std::array<T, N>> {};

template <int Columns, int Rows, class T>
struct type_caster<glm::mat<Columns, Rows, T>>
    : halation::python::LayoutCaster<glm::mat<Columns, Rows, T>, std::array<std::array<T, Rows>, Columns>> {};

template <>
struct type_caster<halation::Size> : halation::python::LayoutCaster<halation::Size, std::array<int, 2>> {};

}  // namespace nanobind::detail
