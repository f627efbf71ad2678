// The weight of each feature. scripts/fit-cause rewrites the fitted column; docs/formats.md names
// the labelled logs that it was fitted on, and their authors.
#pragma once

#include "parsers/cause/features.h"

namespace faultline {

struct Weight {
  /// What the feature was expected to be worth. The fit is drawn towards this.
  double prior;
  double fitted;
};

/// In points, in the order of Feature.
// clang-format off
constexpr std::array<Weight, feature_count> weights{{
    {4, 2.7},  // status
    {26, 25.6},  // tally
    {24, 18.0},  // last_output
    {48, 48.6},  // vague
    {72, 75.5},  // error
    {92, 95.6},  // fatal
    {-1, -1.0},  // lines_after_status
    {-2, -2.2},  // lines_after_output
    {-4, -4.0},  // lines_after_vague
    {-3, -3.0},  // lines_after_error
    {-2, -2.0},  // lines_after_fatal
    {-2, -2.3},  // shapes_after_weak
    {-6, -6.0},  // shapes_after_vague
    {-8, -8.0},  // shapes_after_error
    {-3, -3.0},  // shapes_after_fatal
    {-1, -1.0},  // lines_after_outage
    {-100, -99.9},  // outside_failed_step
    {-60, -59.7},  // survived
    {-100, -100.0},  // bystander_step
    {-20, -21.0},  // lesser_step
    {-45, -45.0},  // cleanup
    {-45, -45.0},  // after_step_failed
    {-45, -46.4},  // harmless_phrase
    {-3, -3.4},  // warning
    {-90, -90.0},  // aside
    {10, 9.6},  // confirmed
    {15, 19.3},  // counted
    {15, 26.3},  // first_failed_test
    {20, 20.5},  // confirmed_but_survived
    {-25, -24.1},  // symptom
    {-8, -7.0},  // symptom_of_vague
    {3, 5.7},  // has_location
    {4, 7.1},  // complains
    {-15, -15.0},  // advises
    {-3, -10.3},  // few_words
    {-2, -2.2},  // repeated
    {0, 0.9},  // capitals
}};
// clang-format on

}  // namespace faultline
