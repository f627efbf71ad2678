#include "parsers/input/prefix_finder.h"

#include "base/text.h"
#include "model/scope.h"

namespace faultline {

bool PrefixFinder::search(MarkedLines lines) {
  for (depth_ = 0; depth_ < layers_.size() && layers_[depth_].read(lines); ++depth_) {
    lines = layers_[depth_].remainders();
  }
  if (depth_ == 0) is_in_quote_ = false;
  return depth_ > 0;
}

std::string PrefixFinder::strip(std::size_t index, Line& line) {
  std::string source;
  std::string lone_source;
  const bool follows_quote = is_in_quote_;
  if (!line.text.empty()) is_in_quote_ = false;
  for (const PrefixLayer& layer : std::span(layers_).first(depth_)) {
    const PrefixLayer::Match& match = layer.match(index);
    if (match.prefix == nullptr) break;
    if (!match.prefix->is_accepted && line.text.empty()) break;
    if (!match.prefix->is_accepted && (follows_quote || is_in_test_run_(line.channel))) {
      is_in_quote_ = true;
      break;
    }
    match.prefix->is_accepted = true;

    line = layer.remainders()[index].line;
    if (!match.source.empty()) extend(source, " ", match.source);
    if (match.source.empty() && !match.prefix->lone_source.empty()) {
      extend(lone_source, " ", match.prefix->lone_source);
    }
    // CTest's and BuildKit's parsers need their own channels.
    if (!source.empty() && line.channel == ChannelId{}) line.channel = channel_of(source);
  }
  if (source.empty() && !lone_source.empty()) note_lone_source(line.number, lone_source);
  return line.channel.source == ChannelId::Source::label ? source : "";
}

void PrefixFinder::note_lone_source(LineNumber line, const std::string& source) {
  const bool goes_on =
      !lone_stretches_.empty() && lone_stretches_.rbegin()->second.source == source;
  if (goes_on) {
    auto stretch = lone_stretches_.extract(std::prev(lone_stretches_.end()));
    stretch.key() = line;
    lone_stretches_.insert(lone_stretches_.end(), std::move(stretch));
  } else if (lone_stretches_.size() < max_sources) {
    lone_stretches_[line] = {line, source};
  }
}

std::string PrefixFinder::source_of(const Failure& failure) const {
  for (const std::string_view name : split(failure.scope, scope_separator)) {
    if (sources_.contains(name)) return std::string(name);
  }
  const auto stretch = lone_stretches_.lower_bound(failure.line);
  const bool is_inside = stretch != lone_stretches_.end() && stretch->second.first <= failure.line;
  return is_inside ? stretch->second.source : "";
}

ChannelId PrefixFinder::channel_of(const std::string& source) {
  if (sources_.size() >= max_sources && !sources_.contains(source)) return {};
  const auto number = static_cast<std::uint32_t>(sources_.size());
  return {ChannelId::Source::label, sources_.try_emplace(source, number).first->second};
}

}  // namespace faultline
