#include "service/history/skipped_tests.h"

#include "store/history/quarantines.h"

namespace faultline {

std::vector<Quarantine> list_skipped_tests(Connection& database, const std::string& project,
                                           const std::optional<std::string>& platform) {
  std::vector<Quarantine> active = list_quarantines(database, project, now());
  std::erase_if(active, [&](const Quarantine& quarantine) {
    return quarantine.cluster != 0 || (platform && !quarantine.covers_platform(*platform));
  });
  return active;
}

}  // namespace faultline
