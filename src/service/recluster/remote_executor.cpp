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

/// Removes from `jobs` enough for one shard, since a task for each small job would cost more than
/// its work. Adds the size of their logs to `bytes`.
std::vector<NoiseInput> load_noise_inputs(Connection& database, std::span<const RowId>& jobs,
                                          const Policy& policy, std::size_t& bytes) {
  constexpr std::size_t bytes_per_shard = 4'000'000;
  std::vector<NoiseInput> inputs;
  for (; !jobs.empty() && bytes < bytes_per_shard; jobs = jobs.subspan(1)) {
    NoiseInput& input = inputs.emplace_back(NoiseInput{jobs.front()});
    for (const RowId run : runs_to_learn_from(database, input.job, policy)) {
      if (input.newest_run == 0) input.newest_run = run;
      input.logs.push_back(load_frames(database, run));
      for (const std::string& frame : input.logs.back()) bytes += frame.size();
    }
  }
  return inputs;
}

NoiseOutput learn_from_frames(const NoiseInput& input, Sketcher& sketcher) {
  Noise noise;
  Noise::Learner learner(noise, sketcher);
  NoiseOutput output{input.job, input.newest_run};
  std::string lines;
  for (const std::vector<std::string>& frames : input.logs) {
    output.lines_read += learn_log(learner, [&, next = frames.begin()]() mutable {
      if (next == frames.end()) return std::string_view();
      unpack_frame(*next++, lines);
      return std::string_view(lines);
    });
  }
  learner.flush();
  output.noise = noise.serialise();
  return output;
}

std::vector<NoiseOutput> learn_from_frames(const std::vector<NoiseInput>& inputs,
                                           Sketcher& sketcher) {
  std::vector<NoiseOutput> outputs;
  outputs.reserve(inputs.size());
  for (const NoiseInput& input : inputs) outputs.push_back(learn_from_frames(input, sketcher));
  return outputs;
}

std::vector<Sketch> sketch_lines(const std::vector<std::string>& lines, Sketcher& sketcher) {
  LineBatch batch;
  for (const std::string& line : lines) batch.add(line);
  std::vector<Sketch> sketches;
  sketcher.sketch(batch, Keep::every_line, sketches);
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
                   const std::function<void(const JobNoise&)>& take) override {
    struct Sent {
      std::size_t bytes = 0;
      TaskQueue::Ticket ticket = 0;
    };
    constexpr std::size_t max_bytes_out = 256'000'000;
    std::deque<Sent> out;
    for (std::size_t bytes_out = 0; !jobs.empty() || !out.empty(); out.pop_front()) {
      while (!jobs.empty() && bytes_out < max_bytes_out) {
        Sent& sent = out.emplace_back();
        sent.ticket =
            send(TaskKind::noise, load_noise_inputs(*store.read(), jobs, policy_, sent.bytes));
        bytes_out += sent.bytes;
      }
      for (const NoiseOutput& output : receive<std::vector<NoiseOutput>>(out.front().ticket)) {
        take({output.job, output.newest_run, Noise(output.noise), output.lines_read});
      }
      bytes_out -= out.front().bytes;
    }
  }

  std::vector<Signature> sign(std::span<const Message> messages) override {
    constexpr std::size_t messages_per_shard = 4096;
    return spread<Signature>(TaskKind::signatures, messages, messages_per_shard);
  }

  Sketcher& sketcher() override { return *this; }

  std::string name() const override {
    return kernels_.empty() ? "workers" : "workers: " + joined(kernels_, ", ");
  }
  std::size_t batch_lines() const override { return 16 * lines_per_shard; }

  void sketch(const LineBatch& lines, Keep keep, std::vector<Sketch>& sketches) override {
    std::vector<std::string_view> texts(lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i) texts[i] = lines[i];
    sketches = spread<Sketch>(TaskKind::sketches, std::span<const std::string_view>(texts),
                              lines_per_shard);
    if (keep == Keep::distinct_shapes) keep_distinct(sketches);
  }

 private:
  static constexpr std::size_t lines_per_shard = 32'768;

  template <typename Input>
  TaskQueue::Ticket send(TaskKind sort, const Input& input) {
    return task_queue_.pin([&](TaskQueue::Ticket ticket) {
      std::string shard = seal_;
      pack(ticket, shard);
      pack(sort, shard);
      pack(input, shard);
      return shard;
    });
  }

  template <typename Output>
  Output receive(TaskQueue::Ticket ticket) {
    const std::string result = task_queue_.await(ticket, stop_);
    std::string_view rest = result;
    kernels_.insert(unpack<std::string>(rest));
    return unpack<Output>(rest);
  }

  /// One output for each input, in order.
  template <typename Output, typename Input>
  std::vector<Output> spread(TaskKind sort, std::span<const Input> inputs, std::size_t per_shard) {
    std::vector<TaskQueue::Ticket> tickets;
    for (std::size_t at = 0; at < inputs.size(); at += per_shard) {
      tickets.push_back(send(sort, inputs.subspan(at, std::min(per_shard, inputs.size() - at))));
    }
    std::vector<Output> outputs;
    for (const TaskQueue::Ticket ticket : tickets) {
      std::ranges::move(receive<std::vector<Output>>(ticket), std::back_inserter(outputs));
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
  std::set<std::string> kernels_;
};

}  // namespace

std::unique_ptr<Executor> make_remote_executor(const Rules& rules, TaskQueue& task_queue,
                                               std::stop_token stop) {
  return std::make_unique<RemoteExecutor>(rules, task_queue, std::move(stop));
}

std::string work_on_shard(std::string_view shard, const Rules& rules,
                          std::unique_ptr<Sketcher> sketcher) {
  consume_seal(shard, rules);
  const auto ticket = unpack<TaskQueue::Ticket>(shard);
  const std::unique_ptr<Executor> executor = make_local_executor(rules, std::move(sketcher));
  std::string output;
  switch (unpack<TaskKind>(shard)) {
    case TaskKind::noise:
      pack(learn_from_frames(unpack<std::vector<NoiseInput>>(shard), executor->sketcher()), output);
      break;
    case TaskKind::signatures:
      pack(executor->sign(unpack<std::vector<Message>>(shard)), output);
      break;
    case TaskKind::sketches:
      pack(sketch_lines(unpack<std::vector<std::string>>(shard), executor->sketcher()), output);
      break;
  }
  std::string result = seal_of(rules);
  pack(ticket, result);
  pack(executor->sketcher().name(), result);
  return result + output;
}

void return_result(std::string_view result, const Rules& rules, TaskQueue& task_queue) {
  consume_seal(result, rules);
  const auto ticket = unpack<TaskQueue::Ticket>(result);
  task_queue.give(ticket, std::string(result));
}

}  // namespace faultline
