#include "formats/3mf/xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/parallel.h"
#include "formats/text.h"

namespace halation::three_mf {
namespace {

constexpr size_t run_bytes = 1 << 14;  // The tree of so much text stays in the cache.
constexpr uint64_t tree_bytes_per_element = 128, tree_bytes_per_attribute = 40;
constexpr std::string_view blanks = " \t\r\n";
constexpr size_t npos = std::string_view::npos;

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view without_prefix(const char* name) {
    const char* start = name;
    for (; *name != '\0'; ++name) {
        if (*name == ':') start = name + 1;
    }
    return {start, name};
}

std::string_view tag_of_run(std::string_view text) {
    return text.starts_with("<v") ? "<vertex " : "<triangle ";
}

// How many elements `text` holds if they are all <vertex .../> or all <triangle .../>, and otherwise 0.
size_t count_run(std::string_view text) {
    const std::string_view tag = tag_of_run(text);
    size_t count = 0;
    for (; !text.empty(); ++count) {
        const std::string_view element = text.substr(0, text.find('<', 1));
        if (!element.starts_with(tag) || !trimmed(element).ends_with("/>")) return 0;
        text.remove_prefix(element.size());
    }
    return count;
}

std::string malformed(const pugi::xml_parse_result& result) {
    return fmt::format("the XML is malformed or cut short ({})", result.description());
}

}  // namespace

XmlPart::XmlPart(ZipPackage& package, std::string_view name)
    : package_(package), name_(name), text_(package.read(name)) {
    make_outline();
    package.spend(outline_.size() + tree_bytes_per_element * std::ranges::count(outline_, '<') +
                      tree_bytes_per_attribute * std::ranges::count(outline_, '='),
                  name);
    const pugi::xml_parse_result result = tree_.load_buffer_inplace(
        outline_.data(), outline_.size(), pugi::parse_default | pugi::parse_doctype, pugi::encoding_utf8);
    if (!result && std::memchr(text_.data(), 0, text_.size()) != nullptr) fail_at(0, "the XML is not UTF-8");
    if (!result) fail_at(offset_in_text(result.offset), malformed(result));
    for (const pugi::xml_node node : tree_.children()) {
        if (node.type() == pugi::node_doctype)
            Element(*this, node).fail("a DOCTYPE, which could define entities, is not allowed in 3MF");
    }
}

void XmlPart::make_outline() {
    const std::string_view text(text_.data(), text_.size());
    std::vector<Run> pieces;
    for (size_t start = 0; start < text.size(); start += pieces.back().size)
        pieces.push_back(
            {.start = start, .size = std::min(text.size(), text.find('<', start + run_bytes)) - start});
    parallel_for(pieces.size(), [&](size_t i) {
        pieces[i].count = count_run(text.substr(pieces[i].start, pieces[i].size));
    });
    for (Run& piece : pieces) {
        const std::string_view content = text.substr(piece.start, piece.size);
        if (piece.count == 0) {
            outline_ += content;
            continue;
        }
        piece.stand_in = outline_.size() + 1;
        outline_.append(tag_of_run(content)).append("/>");
        runs_.push_back(piece);
    }
}

const XmlPart::Run* XmlPart::run_of(pugi::xml_node stand_in) const {
    const auto offset = size_t(stand_in.offset_debug());
    const auto run = std::ranges::lower_bound(runs_, offset, {}, &Run::stand_in);
    return run != runs_.end() && run->stand_in == offset ? &*run : nullptr;
}

size_t XmlPart::offset_in_text(size_t offset_in_outline) const {
    const auto after = std::ranges::lower_bound(runs_, offset_in_outline, {}, &Run::stand_in);
    if (after == runs_.begin()) return offset_in_outline;
    const Run& run = after[-1];
    const size_t stand_in_end = run.stand_in + tag_of_run(&text_[run.start]).size() + 1;
    return run.start + run.size + offset_in_outline - stand_in_end;
}

void XmlPart::fail_at(size_t offset, std::string_view cause) const {
    const auto line = 1 + std::count(text_.begin(), text_.begin() + std::min(offset, text_.size()), '\n');
    package_.fail(fmt::format("{}, line {}", name_, line), cause);
}

std::string_view Element::name() const { return without_prefix(node_.name()); }

Element Element::child(std::string_view name) const {
    return {*part_,
            node_.find_child([&](pugi::xml_node node) { return without_prefix(node.name()) == name; })};
}

std::vector<Element> Element::children(std::string_view name) const {
    std::vector<Element> found;
    for (const pugi::xml_node node : node_.children()) {
        if (node.type() == pugi::node_element && (name.empty() || without_prefix(node.name()) == name))
            found.emplace_back(*part_, node);
    }
    return found;
}

size_t Element::count_items(std::string_view name) const {
    size_t count = 0;
    for (const Element& item : children(name)) {
        const XmlPart::Run* run = part_->run_of(item.node_);
        count += run != nullptr ? run->count : 1;
    }
    return count;
}

void Element::for_each_item(std::string_view name,
                            const std::function<void(size_t, const Element&)>& visit) const {
    std::vector<std::pair<const XmlPart::Run*, size_t>> runs;
    size_t count = 0;
    for (const Element& item : children(name)) {
        if (const XmlPart::Run* run = part_->run_of(item.node_)) {
            runs.emplace_back(run, count);
            count += run->count;
        } else {
            visit(count++, item);
        }
    }
    parallel_for(runs.size(), [&](size_t i) {
        auto [run, index] = runs[i];
        pugi::xml_document tree;
        const pugi::xml_parse_result result =
            tree.load_buffer(&part_->text_[run->start], run->size, pugi::parse_escapes, pugi::encoding_utf8);
        if (!result) part_->fail_at(run->start + result.offset, malformed(result));
        const size_t end = index + run->count;
        for (pugi::xml_node node = tree.first_child(); !node.empty(); node = node.next_sibling())
            visit(index++, Element(*part_, node, run->start));
        if (index != end) part_->fail_at(run->start, "the XML from here on is malformed");
    });
}

std::string_view Element::text(std::string_view attribute) const {
    const bool has_prefix = attribute.find(':') != npos;
    for (pugi::xml_attribute a = node_.first_attribute(); !a.empty(); a = a.next_attribute()) {
        if ((has_prefix ? a.name() : without_prefix(a.name())) == attribute) return trimmed(a.value());
    }
    return {};
}

bool Element::has_more_attributes_than(int count) const {
    pugi::xml_attribute attribute = node_.first_attribute();
    for (int i = 0; i < count; ++i) attribute = attribute.next_attribute();
    return !attribute.empty();
}

std::vector<std::string_view> Element::words(std::string_view attribute) const {
    std::vector<std::string_view> found;
    for (std::string_view rest = text(attribute); !rest.empty();
         rest = trimmed(rest.substr(found.back().size()))) {
        if (found.size() == 4096) fail_expecting(attribute, "at most 4096 values");
        found.push_back(rest.substr(0, rest.find_first_of(blanks)));
    }
    return found;
}

double Element::number(std::string_view attribute) const {
    const std::optional<double> value = parse_number(text(attribute));
    if (!value) fail_expecting(attribute, "a number with a decimal point");
    return *value;
}

std::vector<double> Element::numbers(std::string_view attribute) const {
    std::vector<double> values;
    for (const std::string_view word : words(attribute)) {
        const std::optional<double> value = parse_number(word);
        if (!value || !std::isfinite(float(*value)))
            fail_expecting(attribute, "finite numbers with decimal points");
        values.push_back(*value);
    }
    return values;
}

uint32_t Element::to_index(std::string_view attribute, std::string_view word) const {
    int32_t value = 0;
    const auto [stop, error] = std::from_chars(word.begin(), word.end(), value);
    if (error != std::errc() || stop != word.end() || value < 0)
        fail_expecting(attribute, "a whole number from 0 up");
    return uint32_t(value);
}

uint32_t Element::index(std::string_view attribute) const { return to_index(attribute, text(attribute)); }

uint32_t Element::index_or(std::string_view attribute, uint32_t otherwise) const {
    const std::string_view word = text(attribute);
    return word.empty() ? otherwise : to_index(attribute, word);
}

std::vector<uint32_t> Element::indices(std::string_view attribute) const {
    std::vector<uint32_t> values;
    for (const std::string_view word : words(attribute)) values.push_back(to_index(attribute, word));
    return values;
}

void Element::fail(std::string_view cause) const {
    const auto offset = size_t(std::max<ptrdiff_t>(0, node_.offset_debug()));
    part_->fail_at(run_start_ ? *run_start_ + offset : part_->offset_in_text(offset), cause);
}

void Element::fail_expecting(std::string_view attribute, std::string_view expected) const {
    const std::string_view found = text(attribute);
    if (found.empty()) fail(fmt::format("<{}> has no {}", name(), attribute));
    fail(fmt::format("{} of <{}> must be {}, but is {}", attribute, name(), expected, in_quotes(found)));
}

}  // namespace halation::three_mf
