#include "github/check_run.h"

#include <gtest/gtest.h>
#include <boost/json/parse.hpp>

namespace faultline::github {
namespace {

std::string annotated_place(std::string_view location) {
  const auto place = place_in_repository(location, "octo/shop");
  return place ? place->path + " " + std::to_string(place->line) : "none";
}

TEST(CheckRun, FindsAFileInTheRepositoryOnEveryKindOfRunner) {
  EXPECT_EQ(annotated_place("src/cart.py:12"), "src/cart.py 12");
  EXPECT_EQ(annotated_place("./src/cart.c:12:5"), "src/cart.c 12");
  EXPECT_EQ(annotated_place("/home/runner/work/shop/shop/shop/cart.py:12"), "shop/cart.py 12");
  EXPECT_EQ(annotated_place("/__w/shop/shop/cart.py:12"), "cart.py 12");
  EXPECT_EQ(annotated_place(R"(D:\a\shop\shop\src\cart.cpp(12,5))"), "src/cart.cpp 12");
}

TEST(CheckRun, MarksNoFileOutsideTheRepository) {
  for (const char* location : {"/usr/lib/python3/os.py:12", "../cart.c:12", "<string>:1", "cart.py",
                               "cart.py:0", R"(C:\Python\os.py:12)", ""}) {
    EXPECT_EQ(annotated_place(location), "none") << location;
  }
}

TEST(CheckRun, StaysWithinGithubsLimits) {
  const CheckRun check{.summary = std::string(70'000, 'x'),
                       .annotations = {60, {.title = std::string(300, 'x')}}};
  const boost::json::value json = boost::json::parse(check.to_json());
  EXPECT_EQ(json.at_pointer("/output/summary").as_string().size(), 65'535U);
  EXPECT_EQ(json.at_pointer("/output/annotations").as_array().size(), 50U);
  EXPECT_EQ(json.at_pointer("/output/annotations/0/title").as_string().size(), 255U);
}

}  // namespace
}  // namespace faultline::github
