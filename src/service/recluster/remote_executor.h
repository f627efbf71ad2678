// Re-clustering on other machines. The server divides its work into tasks, which the HTTP API calls
// shards. A task is packed as a seal, its id, its kind and its input. A result is packed as a seal,
// the task's id, the name of the worker's backend and the output.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "service/recluster/executor.h"
#include "service/recluster/task_queue.h"

namespace faultline {

/// Returns the server's side: an executor that submits its work to `task_queue` and waits for the
/// results.
std::unique_ptr<Executor> make_remote_executor(const Rules& rules, TaskQueue& task_queue,
                                               std::stop_token stop);

/// The worker's side: runs one packed task and returns the packed result. It needs no database.
/// Throws Error if the task's seal is not that of `rules`.
std::string run_task(std::string_view task, const Rules& rules, std::unique_ptr<Sketcher> sketcher);

/// Passes a worker's packed result to the executor that is waiting for it. Throws Error if the
/// result's seal is not that of `rules`.
void accept_task_result(std::string_view result, const Rules& rules, TaskQueue& task_queue);

}  // namespace faultline
