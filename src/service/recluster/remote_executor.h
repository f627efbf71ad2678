// Re-clustering on other machines. A shard is a seal, a ticket, a sort and its input; its result is
// a seal, that ticket, the name of the kernel used and the output.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "service/recluster/executor.h"
#include "service/recluster/task_queue.h"

namespace faultline {

/// The writer's side: it cuts its work into shards, and pins them to the task_queue.
std::unique_ptr<Executor> make_remote_executor(const Rules& rules, TaskQueue& task_queue,
                                               std::stop_token stop);

/// A worker's side: it needs no database. Throws Error if the shard has another seal.
std::string work_on_shard(std::string_view shard, const Rules& rules,
                          std::unique_ptr<Sketcher> sketcher);

/// Throws Error if the result has another seal.
void return_result(std::string_view result, const Rules& rules, TaskQueue& task_queue);

}  // namespace faultline
