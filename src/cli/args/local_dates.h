// Dates as the person at the terminal means them: in the local time zone.
#pragma once

#include <string>

namespace faultline::cli {

/// The last second of a local day such as 2027-01-31, as a time in UTC. Other text is unchanged.
std::string end_of_local_day(const std::string& date);

/// The local date of a time such as 2027-01-31T23:00:00Z. Other text is unchanged.
std::string local_date(const std::string& time);

}  // namespace faultline::cli
