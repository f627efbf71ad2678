#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct hs_database;
struct hs_scratch;

namespace faultline {

/// Finds hundreds of literals in one SIMD pass (Vectorscan). Formats, rules and secrets all name
/// the literals that they need, so a line with none costs them nothing.
class Prefilter {
 public:
  struct Literal {
    std::string text;
    bool any_case = false;

    bool operator==(const Literal&) const = default;
  };

  struct Hit {
    std::uint32_t end;      // the offset just past the literal
    std::uint32_t literal;  // its index
  };

  /// Searches for one thread. The prefilter must outlive it.
  class Scanner {
   public:
    explicit Scanner(const Prefilter& prefilter);

    /// Ordered by offset. The result lives until the next call.
    std::span<const Hit> scan(std::string_view text);

   private:
    struct Free {
      void operator()(hs_scratch* scratch) const;
    };

    const hs_database* database_;
    std::unique_ptr<hs_scratch, Free> scratch_;
    std::vector<Hit> hits_;
  };

  explicit Prefilter(std::span<const Literal> literals);

 private:
  struct Free {
    void operator()(hs_database* database) const;
  };

  std::unique_ptr<hs_database, Free> database_;
};

}  // namespace faultline
