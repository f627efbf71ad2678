#include "sketch/offloading.h"

#include <mutex>
#include <utility>

#include "faultline/error.h"

namespace faultline {
namespace {

class OffloadingSketcher final : public Sketcher {
 public:
  OffloadingSketcher(std::function<std::unique_ptr<Sketcher>()> open_device, std::size_t min_lines)
      : open_device_(std::move(open_device)), min_lines_(min_lines) {}

  std::string name() const override {
    const std::scoped_lock lock(mutex_);
    if (!trouble_.empty()) {
      return (device_ ? device_->name() + ", then " : "") + cpu_->name() + ": " + trouble_;
    }
    if (!device_) return cpu_->name() + ": no batch was large enough for a GPU";
    return device_->name() +
           (had_small_batch_ ? ", and " + cpu_->name() + " for small batches" : "");
  }

  std::size_t batch_lines() const override {
    const std::scoped_lock lock(mutex_);
    return device_ && trouble_.empty() ? device_->batch_lines() : cpu_->batch_lines();
  }

  void sketch(const LineBatch& lines, std::vector<Sketch>& sketches) override {
    if (!offload(lines.size(), [&](Sketcher& device) { device.sketch(lines, sketches); })) {
      cpu_->sketch(lines, sketches);
    }
  }

  std::unique_ptr<SketchStream> open_stream() override { return std::make_unique<Stream>(*this); }

 private:
  /// It fills the CPU's chunk until one has been large enough for the device, so a small job pins
  /// no memory.
  class Stream final : public SketchStream {
   public:
    explicit Stream(OffloadingSketcher& owner) : owner_(owner), cpu_(owner.cpu_->open_stream()) {}

    Chunk& empty_chunk() override { return (is_offloaded_ ? device_ : cpu_)->empty_chunk(); }

    void start(const Chunk& chunk) override {
      chunk_ = &chunk;
      is_offloaded_ = owner_.offload(chunk.lines().size(), [&](Sketcher& device) {
        if (!device_) device_ = device.open_stream();
        device_->start(chunk);
      });
      if (!is_offloaded_) cpu_->start(chunk);
    }

    GroupedSketches finish() override {
      try {
        if (is_offloaded_) return device_->finish();
      } catch (const Error& error) {
        owner_.give_up_device(error);
        is_offloaded_ = false;
        cpu_->start(*chunk_);
      }
      return cpu_->finish();
    }

   private:
    OffloadingSketcher& owner_;
    std::unique_ptr<SketchStream> cpu_;
    /// It is kept after a fault, since it may own `*chunk_`. Declared after `cpu_`, whose chunk it
    /// may be reading until it is destroyed.
    std::unique_ptr<SketchStream> device_;
    /// The last chunk that was started, and whether the device has it.
    const Chunk* chunk_ = nullptr;
    bool is_offloaded_ = false;
  };

  /// Calls `work` with the device. Returns false if the CPU must do these lines instead.
  bool offload(std::size_t lines, const std::function<void(Sketcher&)>& work) {
    try {
      Sketcher* const device = device_for(lines);
      if (device != nullptr) work(*device);
      return device != nullptr;
    } catch (const Error& error) {
      give_up_device(error);
      return false;
    }
  }

  Sketcher* device_for(std::size_t lines) {
    const std::scoped_lock lock(mutex_);
    had_small_batch_ = had_small_batch_ || lines < min_lines_;
    if (lines < min_lines_ || !trouble_.empty()) return nullptr;
    if (!device_) device_ = open_device_();
    return device_.get();
  }

  void give_up_device(const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (trouble_.empty()) trouble_ = error.what();
  }

  std::function<std::unique_ptr<Sketcher>()> open_device_;
  std::size_t min_lines_;
  std::unique_ptr<Sketcher> cpu_ = make_simd_sketcher();
  /// Guards every member below.
  mutable std::mutex mutex_;
  /// Null until it has been opened, and then kept for its streams.
  std::unique_ptr<Sketcher> device_;
  /// Why the device is no longer used, or empty.
  std::string trouble_;
  bool had_small_batch_ = false;
};

}  // namespace

std::unique_ptr<Sketcher> make_offloading_sketcher(
    std::function<std::unique_ptr<Sketcher>()> open_device, std::size_t min_lines) {
  return std::make_unique<OffloadingSketcher>(std::move(open_device), min_lines);
}

}  // namespace faultline
