#include "support/street_script.hpp"

#ifdef LEDGEWORK_HAS_LUA

#include "support/life_clips.hpp"

#include <ledgework/io/lua_life.hpp>

namespace support {
namespace street_loading {

using namespace ledgework;

bool is_for(const std::string& name, const StreetFeature& feature) {
  return name == feature.kind || name.starts_with(feature.kind + "_");
}

void place_on(const StreetLevel& level, LifeSource& source) {
  const std::vector<SpotSource> written = source.spots;
  std::erase_if(source.spots, [&](const SpotSource& spot) {
    return std::any_of(level.features.begin(), level.features.end(),
                       [&](const StreetFeature& feature) { return is_for(spot.name, feature); });
  });
  std::map<std::string, std::size_t> counts;
  for (const StreetFeature& feature : level.features) {
    const std::size_t number = counts[feature.kind]++;
    const std::string suffix = " " + std::to_string(number + 1);
    for (MarkerSource& marker : source.markers) {
      if (is_for(marker.name, feature)) marker.sites.push_back({feature.sight, -feature.facing});
    }
    InteractionSiteSource site = {feature.kind + suffix, {}, feature.feet, feature.facing};
    for (const InteractionSource& interaction : source.interactions) {
      if (is_for(interaction.name, feature)) site.interactions.push_back(interaction.name);
    }
    std::vector<const SpotSource*> spots;
    for (const SpotSource& spot : written) {
      if (is_for(spot.name, feature)) spots.push_back(&spot);
    }
    // Neither system knows of the other's claims, so a feature belongs to one spot or one site.
    const std::size_t choices = spots.size() + (site.interactions.empty() ? 0 : 1);
    if (choices == 0) continue;
    if (number % choices == spots.size()) {
      source.sites.push_back(site);
      continue;
    }
    SpotSource& spot = source.spots.emplace_back(*spots[number % choices]);
    spot.name += suffix;
    spot.feet = feature.feet;
    spot.facing = feature.facing;
    if ((feature.sight - feature.feet).dot(feature.facing) > 0) spot.look = feature.sight;
  }
}

std::map<Name, std::string> texts_of(const LifeSource& source) {
  std::map<Name, std::string> texts;
  const auto add = [&](const std::string& text) { texts[text] = text; };
  for (const EmotionSource& emotion : source.emotions) add(emotion.name);
  for (const ReactionSource& reaction : source.reactions)
    std::for_each(reaction.lines.begin(), reaction.lines.end(), add);
  for (const SpotSource& spot : source.spots) {
    add(spot.call_out);
    for (const SpotVariantSource& variant : spot.variants) add(variant.call_out);
  }
  for (const NeighbourhoodSource& neighbourhood : source.neighbourhoods) {
    add(neighbourhood.name);
    for (const ResidentSource& resident : neighbourhood.residents) add(resident.name);
  }
  for (const InteractionSource& interaction : source.interactions) {
    for (const PartSource& part : interaction.parts) add(part.line);
  }
  const CompanionSource companion = source.companion.value_or(CompanionSource());
  std::for_each(companion.wait_lines.begin(), companion.wait_lines.end(), add);
  for (const ThreatCallSource& call : companion.calls) add(call.line);
  for (const SupplySource& supply : companion.supplies) {
    add(supply.name);
    add(supply.line);
  }
  for (const TopicSource& topic : source.topics) {
    for (const auto* lines : {&topic.statements, &topic.replies}) {
      for (const VoiceLineSource& line : *lines) texts[line.name] = line.text.empty() ? line.name : line.text;
    }
  }
  return texts;
}

}  // namespace street_loading

ledgework::Result<StreetScript> load_street_script(const std::string& path, const std::optional<std::string>& text,
                                                   const StreetLevel& level) {
  ledgework::Result<ledgework::LifeSource> source =
      text ? ledgework::parse_life_source({{path, *text}}) : ledgework::load_life_source({path});
  if (!source) return source.error();
  if (source->metre != 1 || source->up != ledgework::Vec3f::UnitY()) {
    return ledgework::Error{path, "settings", "the street is in metres, with +Y up"};
  }
  street_loading::place_on(level, *source);
  ledgework::LifeCatalogue catalogue;
  for (const LifeClip& clip : mannequin_life_clips()) catalogue.clips.push_back(clip.clip.name());
  ledgework::Result<ledgework::LifeSet> set = ledgework::LifeSet::build(*source, catalogue);
  if (!set) return set.error();
  return StreetScript{*std::move(set), street_loading::texts_of(*source)};
}

}  // namespace support

#endif
