// The weight of each feature. scripts/fit-cause rewrites the fitted column; docs/formats.md names
// the labelled logs that it was fitted on, and their authors.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "parsers/cause/features.h"

namespace faultline {

struct Weight {
  Feature feature;
  /// What the feature was expected to be worth, in points. The fit is drawn towards this.
  double prior;
  double fitted;
  /// What `explain` says of a clue that has the feature.
  std::string_view description;
};

// clang-format off
constexpr std::array<Weight, feature_count> weights{{
    {Feature::status, 4, 2.7, "says only that something failed"},
    {Feature::tally, 26, 25.6, "a count of failures"},
    {Feature::last_output, 24, 18.0, "among the last output"},
    {Feature::vague, 48, 48.6, "worded as an error"},
    {Feature::error, 72, 75.5, "a specific error"},
    {Feature::fatal, 92, 95.6, "a fatal error"},
    {Feature::lines_after_status, -1, -1.0, "lines of output follow it"},
    {Feature::lines_after_output, -2, -2.2, "lines of output follow it"},
    {Feature::lines_after_vague, -4, -4.0, "lines of output follow it"},
    {Feature::lines_after_error, -3, -3.0, "lines of output follow it"},
    {Feature::lines_after_fatal, -2, -2.0, "lines of output follow it"},
    {Feature::shapes_after_weak, -2, -2.3, "unlike lines follow it"},
    {Feature::shapes_after_vague, -6, -6.0, "unlike lines follow it"},
    {Feature::shapes_after_error, -8, -8.0, "unlike lines follow it"},
    {Feature::shapes_after_fatal, -3, -3.0, "unlike lines follow it"},
    {Feature::lines_after_outage, -1, -1.0, "the job went on after this outage"},
    {Feature::outside_failed_step, -100, -99.9, "outside the step that failed"},
    {Feature::survived, -60, -59.7, "the script went on from it"},
    {Feature::bystander_step, -100, -100.0, "another step had failed by itself"},
    {Feature::lesser_step, -20, -21.0, "another step failed too"},
    {Feature::cleanup, -45, -45.0, "during clean-up"},
    {Feature::after_step_failed, -45, -45.0, "after the step had failed"},
    {Feature::harmless_phrase, -45, -46.4, "has a harmless phrase"},
    {Feature::warning, -3, -3.4, "a warning"},
    {Feature::aside, -90, -90.0, "no message about the job"},
    {Feature::confirmed, 10, 9.6, "a tool gives up just after it"},
    {Feature::counted, 15, 19.3, "a later tally counts it"},
    {Feature::first_failed_test, 15, 26.3, "the first failed test of its step"},
    {Feature::confirmed_but_survived, 20, 20.5, "its tool failed before the script went on"},
    {Feature::symptom, -25, -24.1, "may follow from an error above"},
    {Feature::symptom_of_vague, -8, -7.0, "may follow from a line above"},
    {Feature::has_location, 3, 5.7, "names a place"},
    {Feature::complains, 4, 7.1, "worded as a complaint"},
    {Feature::advises, -15, -15.0, "worded as advice"},
    {Feature::few_words, -3, -10.3, "says little"},
    {Feature::repeated, -2, -2.2, "the log repeats it"},
    {Feature::capitals, 0, 0.9, "says ERROR or FAIL in capitals"},
    {Feature::only_stock_words, -32, -32.0, "does not say what failed"},
}};
// clang-format on

static_assert(std::ranges::adjacent_find(weights, std::greater_equal{}, &Weight::feature) ==
                  weights.end(),
              "every feature needs one row, in the order of Feature");

}  // namespace faultline
