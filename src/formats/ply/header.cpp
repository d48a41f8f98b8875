#include "formats/ply/header.h"

#include <fmt/format.h>

#include "formats/text.h"

namespace halation::ply {
namespace {

// In the order of the enumerations.
constexpr auto encodings =
    std::to_array<std::string_view>({"ascii", "binary_little_endian", "binary_big_endian"});
constexpr auto type_names = std::to_array<std::string_view>(
    {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"});
constexpr auto sized_type_names = std::to_array<std::string_view>(
    {"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"});

Encoding read_encoding(TextCursor& text) {
    const std::string_view word = TextCursor(text).word();
    for (size_t i = 0; i < encodings.size(); ++i) {
        if (equal_ignoring_case(word, encodings[i])) return Encoding(i);
    }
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
    } else if (text.rest().find("Blender") != std::string_view::npos) {
        header.from_blender = true;
    }
}

// Binary data may begin with the byte LF, which is no part of the header if its lines end in CR alone.
std::string_view body_after(const TextCursor& text, bool has_bare_cr) {
    const std::string_view body = text.unread();
    const bool took_data = has_bare_cr && std::string_view(body.data() - 2, 2) == "\r\n";
    return took_data ? std::string_view(body.data() - 1, body.size() + 1) : body;
}

}  // namespace

Header parse_header(Source& source) {
    TextCursor text(source.file(), characters_of(source.bytes()));
    text.next_line();
    if (!equal_ignoring_case(TextCursor(text).word(), "ply")) text.fail_expecting("\"ply\"");
    const bool has_bare_cr = *std::prev(text.unread().data()) == '\r';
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
            header.elements.back().properties.push_back(read_property(text));
        } else {
            if (!is("comment") && !is("obj_info"))
                source.warn(fmt::format("line {} of the header is taken as a comment", text.line_number()));
            read_comment(text, header);
        }
    }
    if (!encoding) text.fail("the header has no \"format\" line");
    header.encoding = *encoding;
    header.line_count = text.line_number();
    header.body = body_after(text, has_bare_cr);
    return header;
}

}  // namespace halation::ply
