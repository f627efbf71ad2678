#include "service/recluster/remote_executor.h"
#include "parsers/rules/rule_book.h"

#include <set>

#include "service/ingest/packing.h"
#include "service/ingest/seal.h"
#include "store/runs/log_text.h"

namespace faultline {
namespace {

enum class TaskKind : std::uint8_t { noise, signatures, sketches };

struct NoiseInput {
  RowId job = 0;
  RowId newest_run = 0;
  /// Each as its stored frames.
  std::vector<std::vector<std::string>> logs;
};

struct NoiseOutput {
  RowId job = 0;
  RowId newest_run = 0;
  std::string noise;
  std::uint64_t lines_read = 0;
};

/// Removes from `jobs` enough for one task, since a task for each small job would cost more than
/// its work. Adds the size of their logs to `bytes`.
std::vector<NoiseInput> load_noise_inputs(Connection& database, std::span<const RowId>& jobs,
                                          const Policy& policy, std::size_t& bytes) {
  constexpr std::size_t bytes_per_task = 4'000'000;
  std::vector<NoiseInput> inputs;
  for (; !jobs.empty() && bytes < bytes_per_task; jobs = jobs.subspan(1)) {
    NoiseInput& input = inputs.emplace_back(NoiseInput{jobs.front()});
    for (const RowId run : runs_to_learn_from(database, input.job, policy)) {
      if (input.newest_run == 0) input.newest_run = run;
      input.logs.push_back(load_frames(database, run));
      for (const std::string& frame : input.logs.back()) bytes += frame.size();
    }
  }
  return inputs;
}

/// Feeds a job's logs to the learner, and returns their number of lines.
std::uint64_t feed_frames(const NoiseInput& input, NoiseLearner& learner) {
  std::uint64_t count = 0;
  std::string lines;
  for (const std::vector<std::string>& frames : input.logs) {
    count += learn_log(learner, [&, next = frames.begin()]() mutable {
      if (next == frames.end()) return std::string_view();
      unpack_frame(*next++, lines);
      return std::string_view(lines);
    });
  }
  return count;
}

std::vector<NoiseOutput> learn_from_frames(const std::vector<NoiseInput>& inputs,
                                           Sketcher& sketcher) {
  std::vector<NoiseOutput> outputs;
  NoiseLearner learner(sketcher);
  for (const NoiseInput& input : inputs) {
    learner.end_job([&outputs, &input, lines = feed_frames(input, learner)](const Noise& noise) {
      outputs.push_back({input.job, input.newest_run, std::string(noise.bytes()), lines});
    });
  }
  learner.flush();
  return outputs;
}

std::vector<Sketch> sketch_lines(const std::vector<std::string>& lines, Sketcher& sketcher) {
  LineBatch batch;
  for (const std::string& line : lines) batch.add(line);
  std::vector<Sketch> sketches;
  sketcher.sketch(batch, sketches);
  return sketches;
}

class RemoteExecutor final : public Executor, public Sketcher {
 public:
  RemoteExecutor(const Rules& rules, TaskQueue& task_queue, std::stop_token stop)
      : seal_(seal_of(rules)),
        policy_(rules.book().custom().policy),
        task_queue_(task_queue),
        stop_(std::move(stop)) {}
  ~RemoteExecutor() override { task_queue_.clear(); }
  RemoteExecutor(const RemoteExecutor&) = delete;
  RemoteExecutor& operator=(const RemoteExecutor&) = delete;

  void learn_noise(Store& store, std::span<const RowId> jobs,
                   const std::function<void(std::span<const JobNoise>)>& take) override {
    struct Sent {
      std::size_t bytes = 0;
      TaskQueue::TaskId id = 0;
    };
    constexpr std::size_t max_bytes_in_flight = 256'000'000;
    std::deque<Sent> in_flight;
    for (std::size_t bytes_in_flight = 0; !jobs.empty() || !in_flight.empty();
         in_flight.pop_front()) {
      while (!jobs.empty() && bytes_in_flight < max_bytes_in_flight) {
        Sent& sent = in_flight.emplace_back();
        sent.id =
            send(TaskKind::noise, load_noise_inputs(*store.read(), jobs, policy_, sent.bytes));
        bytes_in_flight += sent.bytes;
      }
      for (const NoiseOutput& output : receive<std::vector<NoiseOutput>>(in_flight.front().id)) {
        const JobNoise learnt{output.job, output.newest_run, Noise(output.noise),
                              output.lines_read};
        take({&learnt, 1});
      }
      bytes_in_flight -= in_flight.front().bytes;
    }
  }

  std::vector<Signature> make_signatures(std::span<const Message> messages) override {
    constexpr std::size_t messages_per_task = 4096;
    return run_as_tasks<Signature>(TaskKind::signatures, messages, messages_per_task);
  }

  Sketcher& sketcher() override { return *this; }

  std::string name() const override {
    return backends_.empty() ? "workers" : "workers: " + joined(backends_, ", ");
  }
  std::size_t batch_lines() const override { return tasks_per_batch * lines_per_task; }

  void sketch(const LineBatch& lines, std::vector<Sketch>& sketches) override {
    std::vector<std::string_view> texts(lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i) texts[i] = lines[i];
    sketches = run_as_tasks<Sketch>(TaskKind::sketches, std::span<const std::string_view>(texts),
                                    lines_per_task);
  }

  /// Workers learn noise from whole logs, so no line is streamed to them.
  std::unique_ptr<SketchStream> open_stream() override { return local_->open_stream(); }

 private:
  static constexpr std::size_t lines_per_task = 32'768;
  static constexpr std::size_t tasks_per_batch = 16;

  template <typename Input>
  TaskQueue::TaskId send(TaskKind kind, const Input& input) {
    return task_queue_.submit([&](TaskQueue::TaskId id) {
      std::string task = seal_;
      pack(id, task);
      pack(kind, task);
      pack(input, task);
      return task;
    });
  }

  template <typename Output>
  Output receive(TaskQueue::TaskId id) {
    const std::string result = task_queue_.await(id, stop_);
    std::string_view rest = result;
    backends_.insert(unpack<std::string>(rest));
    return unpack<Output>(rest);
  }

  /// One output for each input, in order.
  template <typename Output, typename Input>
  std::vector<Output> run_as_tasks(TaskKind kind, std::span<const Input> inputs,
                                   std::size_t per_task) {
    std::vector<TaskQueue::TaskId> ids;
    for (std::size_t at = 0; at < inputs.size(); at += per_task) {
      ids.push_back(send(kind, inputs.subspan(at, std::min(per_task, inputs.size() - at))));
    }
    std::vector<Output> outputs;
    for (const TaskQueue::TaskId id : ids) {
      std::ranges::move(receive<std::vector<Output>>(id), std::back_inserter(outputs));
    }
    if (outputs.size() != inputs.size()) {
      throw Error(Error::Code::invalid, "a worker's result is not for its shard");
    }
    return outputs;
  }

  std::string seal_;
  Policy policy_;
  TaskQueue& task_queue_;
  std::stop_token stop_;
  std::set<std::string> backends_;
  std::unique_ptr<Sketcher> local_ = make_simd_sketcher();
};

}  // namespace

std::unique_ptr<Executor> make_remote_executor(const Rules& rules, TaskQueue& task_queue,
                                               std::stop_token stop) {
  return std::make_unique<RemoteExecutor>(rules, task_queue, std::move(stop));
}

std::string run_task(std::string_view task, const Rules& rules,
                     std::unique_ptr<Sketcher> sketcher) {
  consume_seal(task, rules);
  const auto id = unpack<TaskQueue::TaskId>(task);
  const std::unique_ptr<Executor> executor = make_local_executor(rules, std::move(sketcher));
  std::string output;
  switch (unpack<TaskKind>(task)) {
    case TaskKind::noise:
      pack(learn_from_frames(unpack<std::vector<NoiseInput>>(task), executor->sketcher()), output);
      break;
    case TaskKind::signatures:
      pack(executor->make_signatures(unpack<std::vector<Message>>(task)), output);
      break;
    case TaskKind::sketches:
      pack(sketch_lines(unpack<std::vector<std::string>>(task), executor->sketcher()), output);
      break;
  }
  std::string result = seal_of(rules);
  pack(id, result);
  pack(executor->sketcher().name(), result);
  return result + output;
}

void accept_task_result(std::string_view result, const Rules& rules, TaskQueue& task_queue) {
  consume_seal(result, rules);
  const auto id = unpack<TaskQueue::TaskId>(result);
  task_queue.complete(id, std::string(result));
}

}  // namespace faultline
