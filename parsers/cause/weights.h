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
    {Feature::status, 4, 0.7, "says only that something failed"},
    {Feature::tally, 26, 24.5, "a count of failures"},
    {Feature::last_output, 24, 17.5, "among the last output"},
    {Feature::vague, 48, 47.6, "worded as an error"},
    {Feature::error, 72, 78.6, "a specific error"},
    {Feature::fatal, 92, 97.1, "a fatal error"},
    {Feature::lines_after_status, -1, -1.0, "lines of output follow it"},
    {Feature::lines_after_output, -2, -2.4, "lines of output follow it"},
    {Feature::lines_after_vague, -4, -4.0, "lines of output follow it"},
    {Feature::lines_after_error, -3, -3.0, "lines of output follow it"},
    {Feature::lines_after_fatal, -2, -1.9, "lines of output follow it"},
    {Feature::shapes_after_weak, -2, -2.4, "unlike lines follow it"},
    {Feature::shapes_after_vague, -6, -6.0, "unlike lines follow it"},
    {Feature::shapes_after_error, -8, -8.1, "unlike lines follow it"},
    {Feature::shapes_after_fatal, -3, -2.8, "unlike lines follow it"},
    {Feature::lines_after_outage, -1, -1.0, "the job went on after this outage"},
    {Feature::outside_failed_step, -100, -98.3, "outside the step that failed"},
    {Feature::survived, -60, -59.6, "the script went on from it"},
    {Feature::bystander_step, -100, -100.0, "another step had failed by itself"},
    {Feature::lesser_step, -20, -21.4, "another step failed too"},
    {Feature::cleanup, -45, -45.0, "during clean-up"},
    {Feature::after_step_failed, -45, -45.0, "after the step had failed"},
    {Feature::harmless_phrase, -45, -46.4, "has a harmless phrase"},
    {Feature::warning, -3, -3.3, "a warning"},
    {Feature::aside, -90, -86.2, "no message about the job"},
    {Feature::confirmed, 10, 10.6, "a tool gives up just after it"},
    {Feature::counted, 15, 18.9, "a later tally counts it"},
    {Feature::first_failed_test, 15, 24.6, "the first failed test of its step"},
    {Feature::confirmed_but_survived, 20, 20.4, "its tool failed before the script went on"},
    {Feature::symptom, -25, -24.2, "may follow from an error above"},
    {Feature::symptom_of_vague, -8, -7.5, "may follow from a line above"},
    {Feature::has_location, 3, 9.2, "names a place"},
    {Feature::complains, 4, 13.4, "worded as a complaint"},
    {Feature::advises, -15, -14.8, "worded as advice"},
    {Feature::few_words, -3, -11.7, "says little"},
    {Feature::repeated, -2, -2.1, "the log repeats it"},
    {Feature::capitals, 0, 1.6, "says ERROR or FAIL in capitals"},
    {Feature::only_stock_words, -32, -32.9, "does not say what failed"},
}};
// clang-format on

static_assert(std::ranges::adjacent_find(weights, std::greater_equal{}, &Weight::feature) ==
                  weights.end(),
              "every feature needs one row, in the order of Feature");

}  // namespace faultline
