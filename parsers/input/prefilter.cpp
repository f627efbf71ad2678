#include "parsers/input/prefilter.h"

#include <hs.h>

#include <algorithm>

#include "faultline/error.h"

namespace faultline {
namespace {

void check_scan(hs_error_t status) {
  if (status != HS_SUCCESS) {
    throw Error(Error::Code::internal, "Vectorscan failed with code " + std::to_string(status));
  }
}

}  // namespace

void Prefilter::Free::operator()(hs_database* database) const { hs_free_database(database); }
void Prefilter::Scanner::Free::operator()(hs_scratch* scratch) const { hs_free_scratch(scratch); }

Prefilter::Prefilter(std::span<const Literal> literals) {
  std::vector<const char*> texts;
  std::vector<std::size_t> sizes;
  std::vector<unsigned> flags;
  std::vector<unsigned> ids;
  for (const Literal& literal : literals) {
    ids.push_back(static_cast<unsigned>(texts.size()));
    texts.push_back(literal.text.data());
    sizes.push_back(literal.text.size());
    flags.push_back(literal.any_case ? HS_FLAG_CASELESS : 0);
  }
  hs_database* database = nullptr;
  hs_compile_error_t* error = nullptr;
  const hs_error_t status = hs_compile_lit_multi(texts.data(), flags.data(), ids.data(),
                                                 sizes.data(), static_cast<unsigned>(ids.size()),
                                                 HS_MODE_BLOCK, nullptr, &database, &error);
  hs_free_compile_error(error);
  database_.reset(database);
  check_scan(status);
}

Prefilter::Scanner::Scanner(const Prefilter& prefilter) : database_(prefilter.database_.get()) {
  hs_scratch* scratch = nullptr;
  check_scan(hs_alloc_scratch(database_, &scratch));
  scratch_.reset(scratch);
}

std::span<const Prefilter::Hit> Prefilter::Scanner::scan(std::string_view text) {
  const auto record = [](unsigned literal, unsigned long long /*start*/, unsigned long long end,
                         unsigned /*flags*/, void* hits) {
    static_cast<std::vector<Hit>*>(hits)->push_back({static_cast<std::uint32_t>(end), literal});
    return 0;
  };
  hits_.clear();
  if (text.empty()) return hits_;
  check_scan(hs_scan(database_, text.data(), static_cast<unsigned>(text.size()), 0, scratch_.get(),
                     record, &hits_));
  if (!std::ranges::is_sorted(hits_, {}, &Hit::end)) std::ranges::sort(hits_, {}, &Hit::end);
  return hits_;
}

}  // namespace faultline
