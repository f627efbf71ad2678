#include "service/recluster/parallel_noise.h"

#include "faultline/error.h"
#include "gpu/device_sketcher.h"
#include "sketch/cpu_stream.h"
#include "store/clusters/placement.h"
#include "store/runs/jobs.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

/// Jobs of unequal sizes that share some lines. Every fifth has no passing run.
class ParallelNoise : public ApiTest {
 protected:
  void SetUp() override {
    for (std::size_t job = 0; job < 20; ++job) {
      std::string log = "the kiln is warm\n";
      for (std::size_t i = 0; i < job % 7 * 60; ++i) {
        log += "fired " + word_for(job * 50 + i % 200) + " pots\n";
      }
      post_log(log,
               "job=" + word_for(job) + (job % 5 == 4 ? "&outcome=failed" : "&outcome=passed"));
    }
    store_.emplace(database(), Store::Access::read);
    const RowId project = list_projects(*store_->read()).at(0).id;
    jobs_ = list_jobs(*store_->read(), project);
  }

  static std::unique_ptr<Sketcher> late_device() {
    const auto open = [] {
      return gpu::make_emulated_queue(gpu::Completion::only_when_waited_for);
    };
    return gpu::make_device_sketcher("emulated", open, {512, 1U << 16U});
  }

  static auto summary_of(const JobNoise& learnt) {
    return std::tuple(learnt.job, learnt.newest_run, learnt.lines_read,
                      std::string(learnt.noise.bytes()));
  }

  std::optional<Store> store_;
  std::vector<RowId> jobs_;
  Policy policy_;
};

TEST_F(ParallelNoise, IsThatOfOneJobAtATimeWhateverTheThreadsKernelAndBacklog) {
  std::vector<decltype(summary_of({}))> expected;
  expected.reserve(jobs_.size());
  for (const RowId job : jobs_) {
    expected.push_back(summary_of(learn_noise(*store_, job, policy_, *make_scalar_sketcher())));
  }
  ASSERT_EQ(expected.size(), 20);
  ASSERT_EQ(
      std::ranges::count(expected, std::string(), [](const auto& job) { return std::get<3>(job); }),
      4);

  for (const auto make_kernel : {make_simd_sketcher, late_device}) {
    for (const std::size_t threads : {1, 3}) {
      for (const std::size_t backlog :
           {std::size_t{0}, ParallelNoiseLearner::default_backlog_bytes}) {
        const std::unique_ptr<Sketcher> sketcher = make_kernel();
        decltype(expected) actual;
        ParallelNoiseLearner(*sketcher, threads, backlog)
            .learn(*store_, jobs_, policy_, [&](std::span<const JobNoise> batch) {
              for (const JobNoise& learnt : batch) actual.push_back(summary_of(learnt));
            });
        EXPECT_TRUE(actual == expected) << sketcher->name() << ", " << threads << ", " << backlog;
      }
    }
  }
}

TEST_F(ParallelNoise, StopsWhenTheTakerThrows) {
  const std::unique_ptr<Sketcher> sketcher = late_device();
  const auto refuse = [](std::span<const JobNoise> /*batch*/) {
    throw Error(Error::Code::conflict, "stopped");
  };
  EXPECT_THROW(ParallelNoiseLearner(*sketcher, 3, 0).learn(*store_, jobs_, policy_, refuse), Error);
}

TEST_F(ParallelNoise, PassesOnWhatAThreadThrows) {
  struct Faulty final : Sketcher {
    std::string name() const override { return "faulty"; }
    void sketch(const LineBatch& /*lines*/, std::vector<Sketch>& /*sketches*/) override {}
    std::unique_ptr<SketchStream> open_stream() override {
      return std::make_unique<CpuStream>([](const Chunk&, auto&, auto&) {
        throw Error(Error::Code::internal, "it fell off the bus");
      });
    }
  } sketcher;
  EXPECT_THROW(ParallelNoiseLearner(sketcher, 3).learn(*store_, jobs_, policy_, [](auto) {}),
               Error);
}

}  // namespace
}  // namespace faultline
