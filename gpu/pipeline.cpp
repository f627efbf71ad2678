#include "gpu/pipeline.h"

#include <algorithm>
#include <array>
#include <utility>

namespace faultline::gpu {
namespace {

Chunk chunk_of(const LineBatch& lines, std::size_t index, Keep keep) {
  const std::size_t first = index * chunk_lines;
  const auto count =
      static_cast<std::uint32_t>(std::min<std::size_t>(chunk_lines, lines.size() - first));
  const std::uint32_t* const offsets = &lines.offsets()[first];
  return {std::string_view(lines.bytes()).substr(offsets[0], offsets[count] - offsets[0]), offsets,
          count, keep};
}

class Pipeline final : public Sketcher {
 public:
  Pipeline(std::string name, std::array<std::unique_ptr<Stream>, 2> streams)
      : name_(std::move(name)), streams_(std::move(streams)) {}

  std::string name() const override { return name_; }

  void sketch(const LineBatch& lines, Keep keep, std::vector<Sketch>& sketches) override {
    sketches.clear();
    const std::size_t chunks = (lines.size() + chunk_lines - 1) / chunk_lines;
    for (std::size_t i = 0; i <= chunks; ++i) {
      if (i < chunks) streams_[i % 2]->start(chunk_of(lines, i, keep));
      if (i > 0) streams_[(i - 1) % 2]->finish(sketches);
    }
    if (keep == Keep::distinct_shapes) keep_distinct(sketches);
  }

 private:
  std::string name_;
  std::array<std::unique_ptr<Stream>, 2> streams_;
};

}  // namespace

std::unique_ptr<Sketcher> make_pipeline(std::string name, std::unique_ptr<Stream> first,
                                        std::unique_ptr<Stream> second) {
  return std::make_unique<Pipeline>(std::move(name),
                                    std::array{std::move(first), std::move(second)});
}

}  // namespace faultline::gpu
