#pragma once

// How the people of the street look.

#include "picture.hpp"
#include "support/pedestrian_figure.hpp"
#include "support/street.hpp"

#include <map>

namespace play {

class StreetCrowd {
 public:
  /// The file of the rig for the player and the companion, or none for the mannequin. Throws with the cause.
  explicit StreetCrowd(const std::string& character);

  /// After each of the street's updates. Umbrellas go up while it is `overcast`, from 0 to 1.
  void update(std::span<const support::StreetPerson> people, float overcast, float dt);
  void clear() { figures_.clear(); }

  /// With the picture's camera set. Returns the place over the head, or nothing if the person is out of the picture.
  std::optional<Vec3f> draw(const support::StreetPerson& person, float aspect, Picture& picture) const;

 private:
  enum class Cloth : std::uint8_t { skin, coat, trousers, dark };

  /// A rigid piece of a pedestrian, in the space of a joint.
  struct Piece {
    int joint = 0;
    Cloth cloth = Cloth::skin;
    Mesh close = {};
    Mesh distant = {};
  };

  struct Entry {
    support::PedestrianFigure figure;
    ledgework::Name prop;
    bool is_present = false;
  };

  [[nodiscard]] const support::LifePhysique& physique_of(const support::StreetPerson& person) const;
  void add_pedestrian(const support::StreetPerson& person, bool is_close, Mesh& mesh) const;

  support::LifePhysique mannequin_;
  std::optional<support::LifePhysique> hero_;
  std::vector<Piece> pieces_;
  std::map<ledgework::ActorId, Entry> figures_;
  mutable support::PedestrianPose pose_;
};

}  // namespace play
