#include "store/runs/results.h"

#include <array>
#include <bit>

namespace faultline {
namespace {

void set_bit(std::string& bitmap, std::size_t index) {
  bitmap.resize(std::max(bitmap.size(), index / 8 + 1));
  bitmap[index / 8] =
      static_cast<char>(static_cast<unsigned char>(bitmap[index / 8]) | (1U << (index % 8)));
}

bool has_bit(std::string_view bitmap, std::size_t index) {
  return index / 8 < bitmap.size() &&
         ((static_cast<unsigned char>(bitmap[index / 8]) >> (index % 8)) & 1U) != 0;
}

void put_varint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  bytes += static_cast<char>(value);
}

/// Removes one varint from the start of `bytes` and returns it. Returns 0 if `bytes` is empty.
std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

/// A duration is stored as its milliseconds plus one, so that 0 can mean that it is unknown.
Duration take_duration(std::string_view& bytes) {
  const std::uint64_t code = take_varint(bytes);
  return code == 0 ? Duration() : std::chrono::milliseconds(code - 1);
}

}  // namespace

void write_results(Connection& database, RowId run, Time at, std::vector<StoredResult> results) {
  std::ranges::sort(results, {}, [](const StoredResult& result) {
    return std::tuple(result.test, result.status != TestStatus::failed, result.status);
  });
  const auto repeated = std::ranges::unique(results, {}, &StoredResult::test);
  results.erase(repeated.begin(), repeated.end());

  for (auto next = results.begin(); next != results.end();) {
    const RowId block = next->test / tests_per_block;
    std::array<std::string, 3> sets;  // by TestStatus
    std::string durations;
    for (; next != results.end() && next->test / tests_per_block == block; ++next) {
      set_bit(sets.at(std::size_t(next->status)), next->test % tests_per_block);
      if (next->status == TestStatus::passed) {
        put_varint(durations, next->duration ? next->duration->count() + 1 : 0);
      }
    }
    if (durations.find_first_not_of('\0') == npos) durations.clear();
    const auto& [passed, failed, skipped] = sets;
    database.insert_row("results", {{"block", block},
                                    {"at", at},
                                    {"run_id", run},
                                    {"passed", Blob{passed}},
                                    {"failed", Blob{failed}},
                                    {"skipped", Blob{skipped}},
                                    {"durations", Blob{durations}}});
  }
}

std::optional<StoredResult> read_result(Rows& row, RowId test) {
  const auto index = static_cast<std::size_t>(test % tests_per_block);
  const std::string_view passed = row.bytes();
  if (has_bit(row.bytes(), index)) return StoredResult{test, TestStatus::failed};
  if (has_bit(row.bytes(), index)) return StoredResult{test, TestStatus::skipped};
  if (!has_bit(passed, index)) return std::nullopt;

  std::string_view durations = row.bytes();
  for (std::size_t earlier = 0; earlier < index && !durations.empty(); ++earlier) {
    if (has_bit(passed, earlier)) take_varint(durations);
  }
  return StoredResult{test, TestStatus::passed, take_duration(durations)};
}

std::vector<StoredResult> read_block(Rows& row, RowId block) {
  const std::array sets{row.bytes(), row.bytes(), row.bytes()};  // by TestStatus
  std::string_view durations = row.bytes();
  std::vector<StoredResult> results;
  for (RowId index = 0; index < tests_per_block; ++index) {
    for (std::size_t status = 0; status < sets.size(); ++status) {
      if (!has_bit(sets[status], index)) continue;
      results.push_back({block * tests_per_block + index, TestStatus(status)});
      if (TestStatus(status) == TestStatus::passed) {
        results.back().duration = take_duration(durations);
      }
    }
  }
  return results;
}

TestSet read_test_set(Rows& row) {
  TestSet tests;
  for (const std::string_view bitmap : {row.bytes(), row.bytes(), row.bytes()}) {
    for (std::size_t byte = 0; byte < bitmap.size(); ++byte) {
      tests |= TestSet(static_cast<unsigned char>(bitmap[byte])) << (byte * 8);
    }
  }
  return tests;
}

void append_test_ids(RowId block, const TestSet& tests, std::vector<RowId>& ids) {
  for (RowId index = 0; index < tests_per_block; ++index) {
    if (tests[index]) ids.push_back(block * tests_per_block + index);
  }
}

std::vector<StoredResult> load_results(Connection& database, RowId run) {
  std::vector<StoredResult> results;
  constexpr std::string_view sql = R"(
      SELECT block, passed, failed, skipped, NULL FROM results INDEXED BY results_by_run
      WHERE run_id = ? ORDER BY block)";
  for (Rows row = database.query(sql, {run}); row.next();) {
    std::ranges::copy(read_block(row, row.integer()), std::back_inserter(results));
  }
  return results;
}

}  // namespace faultline
