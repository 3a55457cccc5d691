#include "input/stream/decompress.hpp"

#define ZSTD_STATIC_LINKING_ONLY  // for ZSTD_getFrameHeader
#include <brotli/decode.h>
#include <bzlib.h>
#include <fmt/core.h>
#include <isa-l/igzip_lib.h>
#include <lzma.h>
#include <zstd.h>

#include <new>
#include <optional>

#include "base/text.hpp"
#include "input/stream/bad_input.hpp"
#include "input/stream/lzw.hpp"

namespace mpindex {
namespace {

/// The loop that all streaming decoders share.
class Decoder : public ByteSource {
public:
    /// Makes it end at the first bytes after a stream that do not start another of this kind.
    void stop_unless_joined(Compression compression) { joined_ = compression; }

protected:
    struct Step {
        std::size_t consumed = 0;
        std::size_t produced = 0;
        bool ends_stream = false;
    };

    Decoder(SourcePtr source, std::string_view name, WindowBudget budget = {})
        : source_(std::move(source)), name_(name), budget_(std::move(budget)) {}

    /// `in` holds at least a stream's header, unless the source ends first.
    virtual void begin_stream(std::string_view in) = 0;
    virtual Step decode(std::string_view in, std::span<char> out) = 0;
    [[nodiscard]] virtual bool allows_padding(std::uint64_t /*zeros*/) const { return false; }

    [[noreturn]] void fail(std::string_view state) const {
        throw BadInput(reasons::damaged, fmt::format("the {} data is {}", name_, state));
    }

    [[nodiscard]] std::string_view look_ahead(std::size_t count) { return source_->peek(count).substr(0, count); }
    [[nodiscard]] std::uint64_t budget_bytes() const { return budget_.bytes; }

    [[noreturn]] void throw_needs(std::uint64_t bytes) const {
        throw MemoryTooSmall(fmt::format("{}: its {} window of {} does not fit in memory", printable(budget_.path),
                                         name_, human_bytes(bytes)),
                             bytes);
    }

    static std::uint8_t* unsigned_bytes(const char* bytes) {
        return reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes));
    }

private:
    static constexpr std::size_t header_bytes = 1024;
    static constexpr std::size_t most_per_step = 1 << 30;

    std::size_t produce(std::span<char> into) final {
        for (;;) {
            if (!in_stream_) {
                if (has_begun_ && !find_next_stream()) return 0;
                begin_stream(source_->peek(header_bytes));
                in_stream_ = has_begun_ = true;
            }
            const std::string_view in = source_->peek(1);
            const Step step = decode(in, into.first(std::min(into.size(), most_per_step)));
            source_->consume(step.consumed);
            in_stream_ = !step.ends_stream;
            if (step.produced > 0) return step.produced;
            if (in_stream_ && step.consumed == 0) fail(in.empty() ? "truncated" : "damaged");
        }
    }

    /// Tapes and xz put zeros after a stream. Zeros that fill no block stand where data was lost.
    bool find_next_stream() {
        constexpr std::uint64_t tape_block = 512;
        if (joined_) return compression_of(source_->peek(header_bytes)) == *joined_;
        const std::uint64_t stream_end = source_->position();
        for (std::string_view in; !(in = source_->peek(1)).empty();) {
            const std::size_t zeros = std::min(in.find_first_not_of('\0'), in.size());
            source_->consume(zeros);
            if (zeros == in.size()) continue;
            const std::uint64_t start = source_->position();
            if (start != stream_end && start % tape_block != 0 && !allows_padding(start - stream_end)) {
                fail("damaged: zeros stand between two of its streams");
            }
            return true;
        }
        return false;
    }

    SourcePtr source_;
    std::string_view name_;
    WindowBudget budget_;
    std::optional<Compression> joined_;
    bool in_stream_ = false;
    bool has_begun_ = false;
};

class Inflater final : public Decoder {
public:
    Inflater(SourcePtr source, std::uint32_t wrapper)
        : Decoder(std::move(source), wrapper == ISAL_GZIP ? "gzip" : "deflate"), wrapper_(wrapper) {}

private:
    void begin_stream(std::string_view /*in*/) override {
        isal_inflate_init(&state_);
        state_.crc_flag = wrapper_;
    }

    Step decode(std::string_view in, std::span<char> out) override {
        state_.next_in = unsigned_bytes(in.data());
        state_.avail_in = static_cast<std::uint32_t>(in.size());
        state_.next_out = unsigned_bytes(out.data());
        state_.avail_out = static_cast<std::uint32_t>(out.size());
        const int status = isal_inflate(&state_);
        if (status == ISAL_INCORRECT_CHECKSUM) fail("damaged: it fails its checksum");
        if (status != ISAL_DECOMP_OK) fail("damaged");
        return {in.size() - state_.avail_in, out.size() - state_.avail_out, state_.block_state == ISAL_BLOCK_FINISH};
    }

    std::uint32_t wrapper_;
    inflate_state state_;
};

class ZstdDecoder final : public Decoder {
public:
    ZstdDecoder(SourcePtr source, const WindowBudget& budget) : Decoder(std::move(source), "zstd", budget) {
        if (!context_) throw std::bad_alloc();
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, ZSTD_WINDOWLOG_MAX);
    }

private:
    static constexpr std::uint32_t dictionary_frame = 0x184D2A5D;
    static constexpr std::uint64_t usual_dictionary_limit = 8 << 20;
    static constexpr std::uint64_t max_dictionary_bytes = 128 << 20;

    void begin_stream(std::string_view in) override {
        if (in.size() >= ZSTD_SKIPPABLEHEADERSIZE && load<std::uint32_t>(in.data()) == dictionary_frame) {
            return load_dictionary(load<std::uint32_t>(in.data() + sizeof dictionary_frame));
        }
        ZSTD_frameHeader header{};
        if (ZSTD_getFrameHeader(&header, in.data(), in.size()) != 0 || header.frameType != ZSTD_frame) return;
        const std::uint64_t window = std::min(header.windowSize, header.frameContentSize);
        if (window > std::uint64_t{1} << ZSTD_WINDOWLOG_MAX) fail("damaged");
        if (window > budget_bytes()) throw_needs(window);
        if (header.dictID != 0 && header.dictID != ZSTD_getDictID_fromDDict(dictionary_.get())) {
            fail("unreadable without a dictionary that the file does not hold; unpack it with zstd -D");
        }
        ZSTD_DCtx_refDDict(context_.get(), header.dictID != 0 ? dictionary_.get() : nullptr);
    }

    /// Crawlers put a dictionary, itself compressed or not, into a frame that zstd skips.
    void load_dictionary(std::uint64_t size) {
        const std::string_view start =
            look_ahead(ZSTD_SKIPPABLEHEADERSIZE + ZSTD_FRAMEHEADERSIZE_MAX).substr(ZSTD_SKIPPABLEHEADERSIZE, size);
        const std::uint32_t magic = start.size() >= sizeof magic ? load<std::uint32_t>(start.data()) : 0;
        if (magic != ZSTD_MAGIC_DICTIONARY && magic != ZSTD_MAGICNUMBER) return;
        std::uint64_t room = magic == ZSTD_MAGICNUMBER ? ZSTD_getFrameContentSize(start.data(), start.size()) : size;
        if (room == ZSTD_CONTENTSIZE_UNKNOWN) room = usual_dictionary_limit;
        if (std::max(size, room) > max_dictionary_bytes) {
            fail(fmt::format("damaged, or has a dictionary of more than {}", human_bytes(max_dictionary_bytes)));
        }
        if (size + 2 * room > budget_bytes()) throw_needs(size + 2 * room);

        std::string_view bytes = look_ahead(ZSTD_SKIPPABLEHEADERSIZE + size).substr(ZSTD_SKIPPABLEHEADERSIZE);
        if (bytes.size() < size) fail("truncated");
        Bytes unpacked;
        if (magic == ZSTD_MAGICNUMBER) {
            const std::size_t status = ZSTD_decompress(unpacked.room(room), room, bytes.data(), bytes.size());
            if (ZSTD_isError(status) != 0) fail("damaged in its dictionary");
            bytes = {unpacked.data(), status};
        }
        ZSTD_DCtx_refDDict(context_.get(), nullptr);
        dictionary_.reset(ZSTD_createDDict(bytes.data(), bytes.size()));
        if (!dictionary_) fail("damaged in its dictionary");
    }

    Step decode(std::string_view in, std::span<char> out) override {
        ZSTD_inBuffer input{in.data(), in.size(), 0};
        ZSTD_outBuffer output{out.data(), out.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context_.get(), &output, &input);
        if (ZSTD_isError(status) != 0) fail(fmt::format("damaged ({})", ZSTD_getErrorName(status)));
        return {input.pos, output.pos, status == 0};
    }

    std::unique_ptr<ZSTD_DDict, decltype(&ZSTD_freeDDict)> dictionary_{nullptr, ZSTD_freeDDict};
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class XzDecoder final : public Decoder {
public:
    XzDecoder(SourcePtr source, const WindowBudget& budget) : Decoder(std::move(source), "xz", budget) {}
    ~XzDecoder() override { lzma_end(&stream_); }

private:
    void begin_stream(std::string_view /*in*/) override {
        if (lzma_stream_decoder(&stream_, budget_bytes(), 0) != LZMA_OK) throw std::bad_alloc();
    }

    Step decode(std::string_view in, std::span<char> out) override {
        stream_.next_in = unsigned_bytes(in.data());
        stream_.avail_in = in.size();
        stream_.next_out = unsigned_bytes(out.data());
        stream_.avail_out = out.size();
        const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
        if (status == LZMA_MEMLIMIT_ERROR) throw_needs(lzma_memusage(&stream_));
        if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
        if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR) fail("damaged");
        return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == LZMA_STREAM_END};
    }

    [[nodiscard]] bool allows_padding(std::uint64_t zeros) const override { return zeros % 4 == 0; }

    lzma_stream stream_{};
};

class BrotliDecoder final : public Decoder {
public:
    explicit BrotliDecoder(SourcePtr source) : Decoder(std::move(source), "Brotli") {}

private:
    void begin_stream(std::string_view /*in*/) override {
        state_.reset(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr));
        if (!state_) throw std::bad_alloc();
    }

    Step decode(std::string_view in, std::span<char> out) override {
        const std::uint8_t* next_in = unsigned_bytes(in.data());
        std::uint8_t* next_out = unsigned_bytes(out.data());
        std::size_t in_left = in.size();
        std::size_t out_left = out.size();
        const auto status =
            BrotliDecoderDecompressStream(state_.get(), &in_left, &next_in, &out_left, &next_out, nullptr);
        if (status == BROTLI_DECODER_RESULT_ERROR) fail("damaged");
        return {in.size() - in_left, out.size() - out_left, status == BROTLI_DECODER_RESULT_SUCCESS};
    }

    std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> state_{nullptr,
                                                                                        BrotliDecoderDestroyInstance};
};

class Bzip2Decoder final : public Decoder {
public:
    explicit Bzip2Decoder(SourcePtr source) : Decoder(std::move(source), "bzip2") {}
    ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

private:
    void begin_stream(std::string_view /*in*/) override {
        BZ2_bzDecompressEnd(&stream_);
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    }

    Step decode(std::string_view in, std::span<char> out) override {
        stream_.next_in = const_cast<char*>(in.data());
        stream_.avail_in = static_cast<unsigned>(in.size());
        stream_.next_out = out.data();
        stream_.avail_out = static_cast<unsigned>(out.size());
        const int status = BZ2_bzDecompress(&stream_);
        if (status == BZ_MEM_ERROR) throw std::bad_alloc();
        if (status != BZ_OK && status != BZ_STREAM_END) fail("damaged");
        return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == BZ_STREAM_END};
    }

    bz_stream stream_{};
};

std::unique_ptr<Decoder> make_decoder(SourcePtr source, Compression compression, const WindowBudget& budget) {
    switch (compression) {
        case Compression::zstd:
            return std::make_unique<ZstdDecoder>(std::move(source), budget);
        case Compression::xz:
            return std::make_unique<XzDecoder>(std::move(source), budget);
        case Compression::bzip2:
            return std::make_unique<Bzip2Decoder>(std::move(source));
        case Compression::brotli:
            return std::make_unique<BrotliDecoder>(std::move(source));
        case Compression::zlib:
            return std::make_unique<Inflater>(std::move(source), ISAL_ZLIB);
        case Compression::deflate:
            return std::make_unique<Inflater>(std::move(source), ISAL_DEFLATE);
        default:
            return std::make_unique<Inflater>(std::move(source), ISAL_GZIP);
    }
}

}  // namespace

Compression compression_of(std::string_view head) {
    if (head.starts_with("\x1F\x8B")) return Compression::gzip;
    if (head.starts_with("\x1F\x9D")) return Compression::compress;
    if (head.starts_with("\xFD\x37zXZ")) return Compression::xz;
    if (head.size() < 4) return Compression::none;
    const auto magic = load<std::uint32_t>(head.data());
    if (magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START) {
        return Compression::zstd;
    }
    const bool has_bzip2_block = head.substr(4).starts_with("1AY&SY") || head.substr(4).starts_with("\x17rE8P\x90");
    return head.starts_with("BZh") && has_bzip2_block ? Compression::bzip2 : Compression::none;
}

SourcePtr decompress(SourcePtr source, Compression compression, const WindowBudget& budget, ForeignBytes foreign) {
    if (compression == Compression::none) return source;
    if (compression == Compression::compress) return decode_lzw(std::move(source));
    std::unique_ptr<Decoder> decoder = make_decoder(std::move(source), compression, budget);
    if (foreign == ForeignBytes::stay_unread) decoder->stop_unless_joined(compression);
    return decoder;
}

SourcePtr decompress_fully(SourcePtr source, const WindowBudget& budget, unsigned& depth) {
    constexpr std::size_t magic_bytes = 10;
    for (;; ++depth) {
        if (depth > max_container_depth) {
            throw BadInput(reasons::too_deep, fmt::format("more than {} archives or compressed files lie inside one "
                                                          "another; unpack the outer ones",
                                                          max_container_depth));
        }
        const Compression compression = compression_of(source->peek(magic_bytes));
        if (compression == Compression::none) return source;
        source = decompress(std::move(source), compression, budget);
    }
}

}  // namespace mpindex
