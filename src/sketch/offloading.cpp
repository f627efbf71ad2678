#include "sketch/offloading.h"

#include <utility>

#include "faultline/error.h"

namespace faultline {
namespace {

class OffloadingSketcher final : public Sketcher {
 public:
  OffloadingSketcher(std::function<std::unique_ptr<Sketcher>()> open_device, std::size_t min_lines)
      : open_device_(std::move(open_device)), min_lines_(min_lines) {}

  std::string name() const override {
    if (!trouble_.empty()) {
      return (device_name_.empty() ? "" : device_name_ + ", then ") + cpu_->name() + ": " +
             trouble_;
    }
    if (!device_name_.empty()) {
      return device_name_ + (used_cpu_ ? ", and " + cpu_->name() + " for small batches" : "");
    }
    return cpu_->name() + ": no batch was large enough for a GPU";
  }

  void sketch(const LineBatch& lines, Keep keep, std::vector<Sketch>& sketches) override {
    if (trouble_.empty() && lines.size() >= min_lines_) {
      try {
        if (!device_) device_ = open_device_();
        device_name_ = device_->name();
        return device_->sketch(lines, keep, sketches);
      } catch (const Error& error) {
        trouble_ = error.what();
        device_.reset();
      }
    }
    used_cpu_ = true;
    cpu_->sketch(lines, keep, sketches);
  }

 private:
  std::function<std::unique_ptr<Sketcher>()> open_device_;
  std::size_t min_lines_;
  std::unique_ptr<Sketcher> device_;
  std::unique_ptr<Sketcher> cpu_ = make_simd_sketcher();
  std::string device_name_;
  std::string trouble_;
  bool used_cpu_ = false;
};

}  // namespace

std::unique_ptr<Sketcher> make_offloading_sketcher(
    std::function<std::unique_ptr<Sketcher>()> open_device, std::size_t min_lines) {
  return std::make_unique<OffloadingSketcher>(std::move(open_device), min_lines);
}

}  // namespace faultline
