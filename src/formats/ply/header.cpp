#include "formats/ply/header.h"

#include <fmt/format.h>

#include "core/limits.h"
#include "formats/dialects.h"
#include "formats/text.h"

namespace halation::ply {
namespace {

// In the order of Type's values.
constexpr auto type_names = std::to_array<std::string_view>(
    {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"});
constexpr auto sized_type_names = std::to_array<std::string_view>(
    {"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"});

Encoding read_encoding(TextCursor& text) {
    const std::string_view word = TextCursor(text).word();
    if (equal_ignoring_case(word, "ascii")) return Encoding::ascii;
    if (equal_ignoring_case(word, "binary_little_endian")) return Encoding::little_endian;
    if (equal_ignoring_case(word, "binary_big_endian")) return Encoding::big_endian;
    text.fail_expecting("ascii, binary_little_endian or binary_big_endian");
}

Type read_type(TextCursor& text) {
    const TextCursor before = text;
    const std::string_view word = text.word();
    for (size_t i = 0; i < type_names.size(); ++i) {
        if (equal_ignoring_case(word, type_names[i]) || equal_ignoring_case(word, sized_type_names[i]))
            return Type(i);
    }
    before.fail_expecting("a type, such as float or uchar");
}

Element read_element(TextCursor& text) {
    const std::string_view name = text.word();
    if (!text.has_word()) text.fail_expecting("an element's name and count");
    const TextCursor before = text;
    const int64_t rows = text.integer();
    if (rows < 0 || text.has_word()) before.fail_expecting("a count");
    return {name, size_t(rows), {}};
}

Property read_property(TextCursor& text) {
    Property property;
    if (equal_ignoring_case(TextCursor(text).word(), "list")) {
        text.word();
        property.length_type = read_type(text);
    }
    property.type = read_type(text);
    if (!text.has_word()) text.fail_expecting("a property's name");
    property.name = text.word();
    return property;
}

void read_comment(TextCursor& text, Header& header) {
    if (equal_ignoring_case(TextCursor(text).word(), "TextureFile")) {
        text.word();
        header.texture_files.push_back(without_quotes(text.rest()));
        return;
    }
    const std::string_view comment = text.rest();
    if (comment.find("Blender") != std::string_view::npos) header.from_blender = true;
    if (equal_ignoring_case(comment, "up y")) header.up = Axis::y;
    if (equal_ignoring_case(comment, "up z")) header.up = Axis::z;
}

// Binary data may begin with the byte LF, which is no part of a header whose lines end in CR alone.
std::string_view body_after(const TextCursor& text, std::string_view file) {
    const size_t start = file.size() - text.unread().size();
    const bool took_data = file.substr(0, start).find('\n') == start - 1;
    return file.substr(took_data ? start - 1 : start);
}

bool looks_like_text(std::string_view body) {
    const std::string_view start = body.substr(0, 256);
    return start.size() >= 16 && start.find_first_not_of("0123456789+-.eE \t\r\n") == std::string_view::npos;
}

}  // namespace

Header parse_header(Source& source) {
    const std::string_view file = is_utf16(source.bytes()) ? source.text() : characters_of(source.bytes());
    TextCursor text(source.file(), file);
    text.keep_lines_apart();
    text.next_line();
    if (!equal_ignoring_case(TextCursor(text).word(), "ply")) text.fail_expecting("\"ply\"");
    Header header;
    std::optional<Encoding> encoding;
    while (true) {
        if (!text.next_line()) text.fail_expecting("\"end_header\"");
        const std::string_view keyword = text.word();
        const auto is = [&](std::string_view name) { return equal_ignoring_case(keyword, name); };
        if (is("end_header")) break;
        if (is("format")) {
            encoding = read_encoding(text);
        } else if (is("element")) {
            header.elements.push_back(read_element(text));
        } else if (is("property")) {
            if (header.elements.empty()) text.fail("a property comes before any element");
            std::vector<Property>& properties = header.elements.back().properties;
            if (properties.size() == limits::ply_properties)
                text.fail(fmt::format("an element has more properties than the limit of {}",
                                      limits::ply_properties));
            properties.push_back(read_property(text));
        } else {
            if (!is("comment") && !is("obj_info"))
                source.warn(fmt::format("line {} of the header is taken as a comment", text.line_number()));
            read_comment(text, header);
        }
    }
    if (!encoding) text.fail("the header has no \"format\" line");
    std::erase_if(header.elements, [](const Element& element) { return element.properties.empty(); });
    header.encoding = *encoding;
    header.line_count = text.line_number();
    header.body = body_after(text, file);
    if (header.encoding != Encoding::ascii && looks_like_text(header.body)) {
        source.warn("the header says that the file is binary, but it is text");
        header.encoding = Encoding::ascii;
    }
    return header;
}

}  // namespace halation::ply
