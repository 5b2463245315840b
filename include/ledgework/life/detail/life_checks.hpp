#pragma once

#include <ledgework/character/detail/source_checker.hpp>
#include <ledgework/life/life_source.hpp>

namespace ledgework::detail {

/// Checks the names by which one system's data refers to another's, or to the host's. Each system checks the rest.
class LifeChecker : public SourceChecker {
 public:
  LifeChecker(const LifeSource& source, const LifeCatalogue& catalogue) : SourceChecker(source.facts) {
    enter("settings", "", source.place);
    need_positive("metre", source.metre);
    if (!is_finite(source.up) || (source.up.array() != 0).count() != 1) fail("up", "must lie along one of the axes");
    for (const std::string& name : catalogue.clips) clips_.add(name);
    for (const std::string& name : catalogue.lines) lines_.add(name);
    for (const std::string& name : catalogue.props) props_.add(name);
    for (const std::string& name : catalogue.traits) traits_.add(name);
    for (const EmotionSource& emotion : source.emotions) emotions_.add(emotion.name);
    knows_traits_ = !catalogue.traits.empty() || !source.neighbourhoods.empty();

    for (const EmotionSource& emotion : source.emotions) check_emotion(emotion);
    for (const NeighbourhoodSource& home : source.neighbourhoods) check_neighbourhood(home);
    for (const InteractionSource& interaction : source.interactions) check_interaction(interaction);
    for (const ReactionSource& reaction : source.reactions) check_reaction(reaction);
    for (const SpotSource& spot : source.spots) check_spot(spot);
    for (const MarkerSource& marker : source.markers) {
      enter("marker", marker.name, marker.place);
      need_emotion(marker.emotion, "emotion");
    }
    for (const TopicSource& topic : source.topics) {
      for (const VoiceLineSource& line : topic.statements) check_line(line);
      for (const VoiceLineSource& line : topic.replies) check_line(line);
    }
    if (source.companion) check_companion(*source.companion);
  }

 private:
  // An empty name is none, and the system says whether one is needed.
  void need_clip(const std::string& name, const char* field, std::string_view item = {}) {
    if (!name.empty() && !clips_.names.empty()) look_up(clips_, "clip", name, field, item);
  }
  void need_line(const std::string& name, const char* field, std::string_view item = {}) {
    if (!name.empty() && !lines_.names.empty()) look_up(lines_, "line", name, field, item);
  }
  void need_prop(const std::string& name, const char* field) {
    if (!name.empty() && !props_.names.empty()) look_up(props_, "prop", name, field);
  }
  void need_emotion(const std::string& name, const char* field, std::string_view item = {}) {
    if (!name.empty()) look_up(emotions_, "emotion", name, field, item);
  }

  void check_emotion(const EmotionSource& emotion) {
    enter("emotion", emotion.name, emotion.place);
    need_clip(emotion.pose, "pose");
    for (const std::string& fidget : emotion.fidgets) need_clip(fidget, "fidgets", fidget);
    check_each(emotion.conditions, "conditions");
    check_each(emotion.after, "after");
  }

  void check_neighbourhood(const NeighbourhoodSource& home) {
    enter("neighbourhood", home.name, home.place);
    for (const DensitySource& density : home.densities) {
      enter_part("densities", density.place);
      check_each(density.conditions, "conditions");
    }
    for (const ResidentSource& resident : home.residents) {
      enter("resident", resident.name, resident.place);
      check_each(resident.conditions, "conditions");
      for (const ChanceSource& prop : resident.props) {
        enter_part("prop", prop.place);
        need_prop(prop.name, "name");
        check_each(prop.conditions, "conditions");
      }
      for (const ChanceSource& trait : resident.traits) {
        enter_part("trait", trait.place);
        traits_.add(trait.name);
        check_each(trait.conditions, "conditions");
      }
    }
  }

  void check_interaction(const InteractionSource& interaction) {
    enter("interaction", interaction.name, interaction.place);
    check_each(interaction.conditions, "conditions");
    for (const PartSource& part : interaction.parts) {
      enter_part("part", part.place);
      need_clip(part.clip, "clip");
      need_line(part.line, "line");
      need_prop(part.prop, "prop");
      // A spawned cast is given them.
      for (const std::string& trait : part.traits) traits_.add(trait);
    }
  }

  void check_reaction(const ReactionSource& reaction) {
    enter("reaction", reaction.name, reaction.place);
    check_each(reaction.conditions, "conditions");
    need_emotion(reaction.emotion, "emotion");
    need_clip(reaction.clip, "clip");
    need_clip(reaction.gesture, "gesture");
    for (const std::string& emotion : reaction.in_emotions) need_emotion(emotion, "in_emotions", emotion);
    for (const std::string& line : reaction.lines) need_line(line, "lines", line);
    for (const std::string& trait : reaction.traits) {
      if (knows_traits_) look_up(traits_, "trait", trait, "traits", trait);
    }
  }

  void check_spot(const SpotSource& spot) {
    enter("spot", spot.name, spot.place);
    check_each(spot.conditions, "conditions");
    need_clip(spot.clip, "clip");
    need_line(spot.call_out, "call_out");
    need_clip(spot.call_out_gesture, "call_out_gesture");
    for (const SpotVariantSource& variant : spot.variants) {
      enter_part("variant", variant.place);
      need_emotion(variant.emotion, "emotion");
      need_clip(variant.clip, "clip");
      need_line(variant.call_out, "call_out");
    }
  }

  void check_line(const VoiceLineSource& line) {
    enter("line", line.name, line.place);
    need_line(line.name, "name");
    for (const GestureSource& gesture : line.gestures) {
      enter_part("gesture", gesture.place);
      need_clip(gesture.clip, "clip");
    }
  }

  void check_companion(const CompanionSource& companion) {
    enter("companion", "", companion.place);
    need_clip(companion.beckon_clip, "beckon_clip");
    need_clip(companion.cower_clip, "cower_clip");
    need_clip(companion.peek_clip, "peek_clip");
    need_clip(companion.flinch_clip, "flinch_clip");
    need_clip(companion.toss_clip, "toss_clip");
    for (const std::string& line : companion.wait_lines) need_line(line, "wait_lines", line);
    for (const ThreatCallSource& call : companion.calls) {
      enter_part("call", call.place);
      need_line(call.line, "line");
    }
    for (const SupplySource& supply : companion.supplies) {
      enter("supply", supply.name, supply.place);
      check_each(supply.conditions, "conditions");
      need_line(supply.line, "line");
    }
  }

  KnownNames clips_, lines_, props_, traits_, emotions_;
  bool knows_traits_ = false;
};

}  // namespace ledgework::detail
