#include "image/deflate.h"

#include <halation/error.h>

#include <isa-l/igzip_lib.h>

#include <memory>

#include "core/buffer.h"

namespace halation {

std::string deflate(ImageBytes bytes, DeflateStream kind) {
    Buffer<uint8_t> out(bytes.size() + bytes.size() / 1000 +
                        1000);  // Uncompressed blocks are the worst case.
    std::vector<uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->level = 1;
    stream->level_buf = workspace.data();
    stream->level_buf_size = uint32_t(workspace.size());
    stream->gzip_flag = kind == DeflateStream::zlib ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream->flush = kind == DeflateStream::part ? FULL_FLUSH : NO_FLUSH;
    stream->end_of_stream = kind == DeflateStream::part ? 0 : 1;
    stream->next_in = const_cast<uint8_t*>(bytes.data());
    stream->avail_in = uint32_t(bytes.size());
    stream->next_out = out.data();
    stream->avail_out = uint32_t(out.size());
    if (isal_deflate_stateless(stream.get()) != COMP_OK) throw Error("cannot compress the image");
    return std::string(as_text({out.data(), stream->total_out}));
}

}  // namespace halation
