#include "image/deflate.h"

#include <halation/error.h>

#include <isa-l/igzip_lib.h>

#include <memory>

#include "core/buffer.h"
#include "core/parallel.h"

namespace halation {
namespace {

constexpr size_t piece_size = 512 << 10;

// At levels 1 and 2, what ISA-L 2.30 writes depends on where in memory it works.
std::string deflate_piece(ImageBytes bytes, bool is_last) {
    Buffer<uint8_t> out(bytes.size() + bytes.size() / 1000 +
                        1000);  // Uncompressed blocks are the worst case.
    std::vector<uint8_t> workspace(ISAL_DEF_LVL3_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->level = 3;
    stream->level_buf = workspace.data();
    stream->level_buf_size = uint32_t(workspace.size());
    stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = is_last ? 1 : 0;
    stream->next_in = const_cast<uint8_t*>(bytes.data());
    stream->avail_in = uint32_t(bytes.size());
    stream->next_out = out.data();
    stream->avail_out = uint32_t(out.size());
    if (isal_deflate_stateless(stream.get()) != COMP_OK) throw Error("cannot compress the image");
    return std::string(as_text({out.data(), stream->total_out}));
}

}  // namespace

std::string deflate(ImageBytes bytes, DeflateStream kind) {
    std::vector<std::string> pieces(std::max<size_t>((bytes.size() + piece_size - 1) / piece_size, 1));
    parallel_for(pieces.size(), [&](size_t i) {
        const ImageBytes rest = bytes.subspan(i * piece_size);
        pieces[i] = deflate_piece(rest.first(std::min(rest.size(), piece_size)),
                                  i + 1 == pieces.size() && kind != DeflateStream::part);
    });
    // RFC 1950: a window of 32 KiB, the pieces, and their Adler-32 with its highest byte first.
    std::string stream = kind == DeflateStream::zlib ? "\x78\x01" : "";
    for (const std::string& piece : pieces) stream += piece;
    if (kind != DeflateStream::zlib) return stream;
    const uint32_t checksum = isal_adler32(1, bytes.data(), bytes.size());
    for (const int shift : {24, 16, 8, 0}) stream += char(checksum >> shift);
    return stream;
}

}  // namespace halation
