#pragma once

#include <functional>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "formats/zip_package.h"

// XML, by pugixml. Names are compared without their namespace prefixes, which each program chooses freely.
namespace halation::three_mf {

class XmlPart;

// Its failures are FileErrors that name the part and the line. One that is absent has no children or
// attributes.
class Element {
public:
    Element(const XmlPart& part, pugi::xml_node node, std::optional<size_t> run_start = {})
        : part_(&part), node_(node), run_start_(run_start) {}

    explicit operator bool() const { return !node_.empty(); }
    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::string_view content() const { return node_.child_value(); }
    [[nodiscard]] Element child(std::string_view name) const;
    // All of them, if `name` is empty.
    [[nodiscard]] std::vector<Element> children(std::string_view name = {}) const;

    // An attribute's value, which is empty if there is none.
    [[nodiscard]] std::string_view text(std::string_view attribute) const;
    [[nodiscard]] std::vector<std::string_view> words(std::string_view attribute) const;
    [[nodiscard]] double number(std::string_view attribute) const;
    [[nodiscard]] std::vector<double> numbers(std::string_view attribute) const;  // Finite as floats.
    [[nodiscard]] uint32_t index(std::string_view attribute) const;               // Below 2^31.
    [[nodiscard]] std::vector<uint32_t> indices(std::string_view attribute) const;
    [[nodiscard]] uint32_t index_or(std::string_view attribute, uint32_t otherwise) const;
    [[nodiscard]] bool has_more_attributes_than(int count) const;

    // The only way to the children of <vertices> and <triangles>. Calls may come from any thread.
    [[nodiscard]] size_t count_items(std::string_view name) const;
    void for_each_item(std::string_view name, const std::function<void(size_t, const Element&)>& visit) const;

    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_expecting(std::string_view attribute, std::string_view expected) const;

private:
    [[nodiscard]] uint32_t to_index(std::string_view attribute, std::string_view word) const;

    const XmlPart* part_;
    pugi::xml_node node_;
    std::optional<size_t> run_start_;
};

// A tree of a large mesh would be thrice the size of its text, and be built by one thread. So long runs of
// <vertex/> or <triangle/> are left out of it, each with one element to stand in, and parsed when asked for.
class XmlPart {
public:
    XmlPart(ZipPackage& package, std::string_view name);
    XmlPart(const XmlPart&) = delete;
    XmlPart& operator=(const XmlPart&) = delete;

    [[nodiscard]] Element root() const { return {*this, tree_.document_element()}; }

private:
    friend class Element;

    struct Run {
        size_t stand_in = 0;  // Its element's place in `outline_`, just after the "<".
        size_t start = 0;     // In `text_`.
        size_t size = 0;
        size_t count = 0;
    };

    void make_outline();
    [[nodiscard]] const Run* run_of(pugi::xml_node stand_in) const;
    [[nodiscard]] size_t offset_in_text(size_t offset_in_outline) const;
    [[noreturn]] void fail_at(size_t offset, std::string_view cause) const;

    const ZipPackage& package_;
    std::string name_;
    Buffer<char> text_;
    std::string outline_;  // The text without the runs. The tree points into it.
    std::vector<Run> runs_;
    pugi::xml_document tree_;
};

}  // namespace halation::three_mf
