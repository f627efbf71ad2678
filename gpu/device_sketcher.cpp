#include "gpu/device_sketcher.h"

#include <array>
#include <utility>

#include "faultline/error.h"

namespace faultline::gpu {
namespace {

/// One chunk's buffers on both sides, and the order in which they are copied and used.
class DeviceStream final : public SketchStream {
 public:
  DeviceStream(std::unique_ptr<Queue> queue, Chunk::Limits limits)
      : queue_(std::move(queue)), limits_(limits) {}

  /// A chunk that was started and never finished may still be using the buffers.
  ~DeviceStream() override {
    try {
      queue_->wait();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): after a fault, nothing is running
    }
  }
  DeviceStream(const DeviceStream&) = delete;
  DeviceStream& operator=(const DeviceStream&) = delete;

  Chunk& empty_chunk() override {
    chunk_.clear();
    return chunk_;
  }

  /// Only the number of sketches comes back at first, so that `finish` can copy no more than those.
  void start(const Chunk& chunk) override {
    *count_on_host_.get() = 0;
    if (chunk.lines().size() == 0) return;
    KernelArguments arguments = upload(chunk.lines());
    const auto& ends = chunk.group_ends();
    if (!ends.empty()) queue_->upload(group_ends_.get(), ends.data(), ends.size() * sizeof ends[0]);
    queue_->clear(shapes_.get(), shape_slots(arguments.line_count) * sizeof *shapes_.get());
    queue_->clear(count_.get(), sizeof *count_.get());
    arguments.shapes = shapes_.get();
    arguments.kept = count_.get();
    arguments.group_ends = group_ends_.get();
    arguments.group_end_count = static_cast<std::uint32_t>(ends.size());
    arguments.groups = groups_.get();
    queue_->launch(arguments);
    download(count_on_host_, count_, 1);
  }

  GroupedSketches finish() override {
    queue_->wait();
    const std::uint32_t count = *count_on_host_.get();
    if (count == 0) return {};
    if (count > limits_.lines) {
      throw Error(Error::Code::internal, "the device gave more sketches than lines");
    }
    download(sketches_on_host_, sketches_, count);
    download(groups_on_host_, groups_, count);
    queue_->wait();
    return {sketches_on_host_.get(), groups_on_host_.get(), count};
  }

  /// Starts on a sketch of each line of the stream's own chunk, which must have some.
  void start_every_line() {
    queue_->launch(upload(chunk_.lines()));
    download(sketches_on_host_, sketches_, chunk_.lines().size());
  }

  /// Waits for those sketches, and appends them.
  void finish_every_line(std::vector<Sketch>& sketches) {
    queue_->wait();
    sketches.insert(sketches.end(), sketches_on_host_.get(),
                    sketches_on_host_.get() + chunk_.lines().size());
  }

 private:
  /// Returns the arguments for a sketch of every line.
  KernelArguments upload(const LineBatch& lines) {
    if (lines.size() > limits_.lines || lines.bytes().size() > limits_.bytes) {
      throw Error(Error::Code::internal, "a chunk is too large for the device's buffers");
    }
    queue_->upload(text_.get(), lines.bytes().data(), lines.bytes().size());
    queue_->upload(offsets_.get(), lines.offsets().data(),
                   lines.offsets().size() * sizeof *offsets_.get());
    return {.text = text_.get(),
            .offsets = offsets_.get(),
            .line_count = static_cast<std::uint32_t>(lines.size()),
            .sketches = sketches_.get()};
  }

  template <typename Value>
  void download(const Buffer<Value>& host, const Buffer<Value>& device, std::size_t count) {
    queue_->download(host.get(), device.get(), count * sizeof(Value));
  }

  std::unique_ptr<Queue> queue_;
  Chunk::Limits limits_;

  Chunk chunk_{limits_, queue_->pinned_memory()};
  Buffer<std::uint32_t> count_on_host_{queue_->pinned_memory(), 1};
  Buffer<Sketch> sketches_on_host_{queue_->pinned_memory(), limits_.lines};
  Buffer<std::uint32_t> groups_on_host_{queue_->pinned_memory(), limits_.lines};

  Buffer<Word> text_{queue_->device_memory(), divide_up(limits_.bytes, word_bytes)};
  Buffer<std::uint32_t> offsets_{queue_->device_memory(), limits_.lines + 1};
  Buffer<std::uint32_t> group_ends_{queue_->device_memory(), Chunk::max_group_ends};
  Buffer<std::uint64_t> shapes_{queue_->device_memory(), shape_slots(limits_.lines)};
  Buffer<std::uint32_t> count_{queue_->device_memory(), 1};
  Buffer<Sketch> sketches_{queue_->device_memory(), limits_.lines};
  Buffer<std::uint32_t> groups_{queue_->device_memory(), limits_.lines};
};

class DeviceSketcher final : public Sketcher {
 public:
  DeviceSketcher(std::string name, std::function<std::unique_ptr<Queue>()> open_queue,
                 Chunk::Limits limits)
      : name_(std::move(name)), open_queue_(std::move(open_queue)), limits_(limits) {}

  std::string name() const override { return name_; }
  std::size_t batch_lines() const override { return streams_.size() * limits_.lines; }

  /// Two streams take turns, so that one's copies overlap the other's kernel.
  void sketch(const LineBatch& lines, std::vector<Sketch>& sketches) override {
    sketches.clear();
    sketches.reserve(lines.size());
    DeviceStream* running = nullptr;
    for (std::size_t next = 0, turn = 0; next < lines.size(); ++turn) {
      std::unique_ptr<DeviceStream>& stream = streams_[turn % streams_.size()];
      if (!stream) stream = std::make_unique<DeviceStream>(open_queue_(), limits_);
      Chunk& chunk = stream->empty_chunk();
      while (next < lines.size() && !chunk.is_full()) chunk.add(lines[next++]);
      stream->start_every_line();
      if (running != nullptr) running->finish_every_line(sketches);
      running = stream.get();
    }
    if (running != nullptr) running->finish_every_line(sketches);
  }

  std::unique_ptr<SketchStream> open_stream() override {
    return std::make_unique<DeviceStream>(open_queue_(), limits_);
  }

 private:
  std::string name_;
  std::function<std::unique_ptr<Queue>()> open_queue_;
  Chunk::Limits limits_;
  /// For `sketch`. Each is null until it is needed.
  std::array<std::unique_ptr<DeviceStream>, 2> streams_;
};

}  // namespace

std::unique_ptr<Sketcher> make_device_sketcher(std::string name,
                                               std::function<std::unique_ptr<Queue>()> open_queue,
                                               Chunk::Limits limits) {
  return std::make_unique<DeviceSketcher>(std::move(name), std::move(open_queue), limits);
}

}  // namespace faultline::gpu
