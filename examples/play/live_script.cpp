#include "live_script.hpp"

namespace play {

LiveScript::LiveScript(Script script, const char* own) : last_(std::move(script)) {
  if (last_.path.empty()) last_.path = std::string(LEDGEWORK_EXAMPLES_DIR "/play/") + own;
  if (!last_.text) last_.text = read_text(last_.path);
  good_ = last_;
}

void LiveScript::note(Script script, std::string fault) {
  last_ = std::move(script);
  fault_ = std::move(fault);
  age_ = 0;
  ++(fault_.empty() ? taken_ : refused_);
  if (fault_.empty()) good_ = last_;
}

void LiveScript::draw(Picture& picture) const {
  constexpr float notice_time = 3;
  if (!fault_.empty()) {
    picture.fault = fault_ + "\nThe script from before is still in force.";
  } else if (taken_ > 0 && age_ < notice_time) {
    picture.readout.emplace_back("reloaded");
  }
}

std::string LiveScript::summary() const {
  std::string text;
  if (taken_ > 0) text += "reloads " + std::to_string(taken_) + "\n";
  if (refused_ > 0) text += "refused_reloads " + std::to_string(refused_) + "\n";
  return fault_.empty() ? text : text + "fault " + fault_ + "\n";
}

}  // namespace play
