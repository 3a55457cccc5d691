#include "output/result_file.hpp"

#include <isa-l/igzip_lib.h>

#include <array>

#include "mpindex/error.hpp"
#include "output/guard.hpp"

namespace mpindex {

struct ResultFile::Gzip {
    Gzip() {
        isal_deflate_init(&stream);
        stream.gzip_flag = IGZIP_GZIP;
        stream.level = 1;
        stream.level_buf = workspace.data();
        stream.level_buf_size = static_cast<std::uint32_t>(workspace.size());
    }

    isal_zstream stream{};
    std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT> workspace{};
    std::array<char, pending_limit> compressed{};
};

ResultFile::ResultFile(const fs::path& path, const fs::path& index, std::span<const std::string> inputs)
    : file_(guarded(path, index, inputs)), gzip_(path.extension() == ".gz" ? std::make_unique<Gzip>() : nullptr) {}

ResultFile::~ResultFile() = default;

void ResultFile::pass_on(bool last) {
    if (gzip_) {
        isal_zstream& stream = gzip_->stream;
        stream.next_in = reinterpret_cast<std::uint8_t*>(pending_.data());
        stream.avail_in = static_cast<std::uint32_t>(pending_.size());
        stream.end_of_stream = last;
        while (last ? stream.internal_state.state != ZSTATE_END : stream.avail_in > 0) {
            stream.next_out = reinterpret_cast<std::uint8_t*>(gzip_->compressed.data());
            stream.avail_out = pending_limit;
            if (isal_deflate(&stream) != COMP_OK) throw Error("gzip compression failed");
            file_.write({gzip_->compressed.data(), pending_limit - stream.avail_out});
        }
    } else {
        file_.write(pending_.view());
    }
    pending_.clear();
}

void ResultFile::flush() {
    pass_on(false);
    file_.flush();
}

void ResultFile::end() {
    pass_on(true);
    file_.end();
}

}  // namespace mpindex
