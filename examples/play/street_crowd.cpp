#if defined(LEDGEWORK_HAS_LUA) && defined(LEDGEWORK_HAS_RECAST)

#include "street_crowd.hpp"

#include "character.hpp"
#include "support/mannequin.hpp"
#include "support/solids.hpp"

#include <algorithm>

namespace play {
namespace dressing {

using ledgework::Role;
using support::StreetPerson;
using support::StreetRole;

constexpr Colour dark = {40, 42, 50};
constexpr Colour wood = {140, 90, 50};

/// A number from 0 to 1 that is a person's own, and another for each `trait`.
float share_of(ledgework::ActorId id, unsigned trait) {
  std::uint64_t bits = (id + trait * 977ULL) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ bits >> 29U) * 0xbf58476d1ce4e5b9ULL;
  return static_cast<float>(bits >> 40U) / (1U << 24U);
}

bool is_lead(const StreetPerson& person) {
  return person.role == StreetRole::player || person.role == StreetRole::companion;
}

float size_of(const StreetPerson& person) {
  if (person.role == StreetRole::pedestrian) return 0.92F + 0.1F * share_of(person.actor.id, 0);
  return person.role == StreetRole::companion ? 0.94F : 1;
}

/// One kind of resident wears shades of one colour, so that a neighbourhood can be told by its people.
Colour coat_of(const StreetPerson& person) {
  constexpr std::array<Colour, 7> coats = {
      {{190, 90, 110}, {70, 90, 140}, {215, 180, 80}, {100, 130, 80}, {225, 225, 220}, {130, 95, 160}, {130, 95, 70}}};
  if (person.role == StreetRole::threat) return {220, 30, 30};
  const Colour own = coats[static_cast<std::size_t>(share_of(person.actor.id, 1) * 6.99F)];
  return support::mix(coats[person.kind.id % coats.size()], own, 0.35F);
}

void add_case(Mesh& mesh, const Vec3f& centre, const Vec3f& size, const Vec3f& ahead, Colour colour) {
  support::Level box;
  support::add_turned_box(box, centre, size, support::yaw(std::atan2(ahead.x(), ahead.z())));
  add_level(mesh, box, colour);
}

void add_umbrella(Mesh& mesh, const Vec3f& grip, const Vec3f& top, Colour colour) {
  constexpr int ribs = 8;
  add_rod(mesh, grip, top, 0.01F, dark);
  const auto tip = [&](int rib) {
    const float angle = ledgework::radians(360.0F) * static_cast<float>(rib) / ribs;
    return Vec3f(top + Vec3f(0.52F * std::cos(angle), -0.2F, 0.52F * std::sin(angle)));
  };
  for (int rib = 0; rib < ribs; ++rib) add_triangle(mesh, top, tip(rib + 1), tip(rib), colour);
}

void add_prop(Mesh& mesh, const StreetPerson& person, ledgework::Name prop, const support::Physique& body,
              const support::PedestrianPose& pose) {
  if (!prop) return;
  const auto at = [&](Role role) {
    return pose.placement.point(pose.model.position(body.roles[body.roles[role] < 0 ? Role::hips : role]));
  };
  const Vec3f up(0, 1, 0);
  const Vec3f ahead = pose.placement.vector(body.axes.col(2)).normalized();
  const Vec3f left = at(Role::left_hand);
  const Vec3f forearm = (at(Role::right_hand) - at(Role::right_lower_arm)).normalized();
  const Vec3f right = at(Role::right_hand) + forearm * 0.07F;
  const Vec3f hung(left.x(), std::max(left.y() - 0.24F, person.actor.feet.y() + 0.15F), left.z());
  if (prop == "umbrella") {
    const Vec3f top = right + (at(Role::head) + up * 0.9F - right).normalized() * 0.85F;
    add_umbrella(mesh, right, top, support::mix(coat_of(person), dark, share_of(person.actor.id, 5)));
  }
  if (prop == "furled") add_rod(mesh, left, hung - up * 0.1F + (hung - left), 0.022F, dark);
  if (prop == "bag") add_case(mesh, hung, {0.13F, 0.3F, 0.26F}, ahead, {222, 200, 150});
  if (prop == "briefcase") add_case(mesh, hung, {0.08F, 0.28F, 0.42F}, ahead, {70, 45, 35});
  if (prop == "phone") add_case(mesh, right, {0.02F, 0.15F, 0.07F}, ahead, dark);
  if (prop == "gun") add_rod(mesh, right, right + forearm * 0.25F, 0.025F, dark);
  if (prop == "fiddle" && person.acting.clip.name == "busk") {
    const Vec3f chin = at(Role::neck) + ahead * 0.1F;
    const Vec3f scroll = left + up * 0.08F;
    add_capsule(mesh, {chin, (chin + scroll) / 2, 0.06F}, wood);
    add_rod(mesh, chin, scroll, 0.018F, dark);
    add_rod(mesh, right, right + ((chin + scroll) / 2 + up * 0.07F - right).normalized() * 0.6F, 0.006F, dark);
  }
  if (prop == "broom") {
    const bool sweeps = person.acting.clip.name == "sweep";
    Vec3f head = sweeps ? Vec3f(left + (left - right) * 0.8F + ahead * 0.3F) : Vec3f(right + ahead * 0.15F);
    head.y() = person.actor.feet.y() + (sweeps ? 0.05F : 0.3F);
    add_rod(mesh, head, head + (right - head).normalized() * 1.5F, 0.015F, wood);
    add_case(mesh, head, {0.35F, 0.1F, 0.08F}, ahead, {200, 170, 90});
  }
}

}  // namespace dressing

StreetCrowd::StreetCrowd(const std::string& character) : mannequin_(support::make_mannequin(), 1.8F) {
  if (!character.empty()) {
    hero_ = load_character(character, [](ledgework::Rig rig) { return support::LifePhysique(std::move(rig), 1.8F); });
  }
  // The mannequin has thousands of triangles. These few capsules become prisms in the distance, or are left out.
  const auto add = [&](const std::string& joint, Cloth cloth, ledgework::Capsulef shape, float widen = 1) {
    Piece& piece = pieces_.emplace_back(Piece{mannequin_.body.rig.skeleton.find(joint), cloth});
    add_capsule(piece.close, shape, {});
    const Vec3f cap = (shape.b - shape.a).normalized() * (0.7F * shape.radius);
    if (shape.radius > 0.04F) add_rod(piece.distant, shape.a - cap, shape.b + cap, shape.radius, {});
    for (Mesh* mesh : {&piece.close, &piece.distant}) {
      for (Vertex& vertex : *mesh) vertex.position.x() *= widen;
    }
  };
  const Vec3f origin(0, 0, 0);
  add("hips", Cloth::trousers, {{0, -0.03F, 0}, {0, 0.08F, 0}, 0.11F}, 1.45F);
  add("chest", Cloth::coat, {{0, -0.1F, 0}, {0, 0.18F, 0}, 0.12F}, 1.45F);
  add("neck", Cloth::skin, {origin, {0, 0.08F, 0}, 0.04F});
  add("head", Cloth::skin, {{0, 0.04F, 0.02F}, {0, 0.1F, 0.01F}, 0.085F});
  // Hair and eyes show which way it looks.
  add("head", Cloth::dark, {{0, 0.09F, -0.02F}, {0, 0.125F, -0.005F}, 0.091F});
  for (const float side : {1.0F, -1.0F}) {
    const std::string prefix = side > 0 ? "left_" : "right_";
    add(prefix + "eye", Cloth::dark, {origin, {0, 0, 0.006F}, 0.014F});
    add(prefix + "upper_arm", Cloth::coat, {origin, {side * 0.28F, 0, 0}, 0.053F});
    add(prefix + "lower_arm", Cloth::coat, {origin, {side * 0.23F, 0, 0}, 0.043F});
    add(prefix + "hand", Cloth::skin, {{side * 0.02F, 0, 0}, {side * 0.1F, -0.01F, 0}, 0.034F});
    add(prefix + "upper_leg", Cloth::trousers, {{0, -0.03F, 0}, {0, -0.41F, 0}, 0.074F});
    add(prefix + "lower_leg", Cloth::trousers, {origin, {0, -0.39F, 0}, 0.056F});
    add(prefix + "foot", Cloth::dark, {{0, -0.035F, -0.02F}, {0, -0.038F, 0.15F}, 0.043F});
  }
}

const support::LifePhysique& StreetCrowd::physique_of(const support::StreetPerson& person) const {
  return hero_ && dressing::is_lead(person) ? *hero_ : mannequin_;
}

void StreetCrowd::update(std::span<const support::StreetPerson> people, float overcast, float dt) {
  for (const support::StreetPerson& person : people) {
    Entry& entry = figures_[person.actor.id];
    support::Acting acting = person.acting;
    if (acting.prop == "umbrella" && overcast <= dressing::share_of(person.actor.id, 6)) acting.prop = "furled";
    if (person.role == support::StreetRole::threat) acting.prop = "gun";
    entry.prop = acting.prop;
    entry.figure.advance(physique_of(person), person.actor, acting, dt);
    entry.is_present = true;
  }
  for (auto entry = figures_.begin(); entry != figures_.end();) {
    entry = std::exchange(entry->second.is_present, false) ? std::next(entry) : figures_.erase(entry);
  }
}

void StreetCrowd::add_pedestrian(const support::StreetPerson& person, bool is_close, Mesh& mesh) const {
  using dressing::share_of;
  const ledgework::ActorId id = person.actor.id;
  const std::array colours = {support::mix({240, 200, 170}, {110, 72, 50}, share_of(id, 2)), dressing::coat_of(person),
                              support::mix({50, 60, 85}, {140, 125, 105}, share_of(id, 3)),
                              support::mix(dressing::dark, {120, 80, 45}, share_of(id, 4))};
  for (const Piece& piece : pieces_) {
    const Affinef frame = pose_.placement * pose_.model.joint(piece.joint);
    const Colour colour = colours[static_cast<std::size_t>(piece.cloth)];
    for (const Vertex& vertex : is_close ? piece.close : piece.distant) {
      mesh.push_back({frame.point(vertex.position), frame.vector(vertex.normal), colour});
    }
  }
}

std::optional<Vec3f> StreetCrowd::draw(const support::StreetPerson& person, float aspect, Picture& picture) const {
  // Room for a body and its shadow; the range of the finer mesh; and the range at which a body would fill the picture.
  constexpr float body_room = 3;
  constexpr float close = 14;
  constexpr float nearest = 0.7F;
  const support::Camera& camera = picture.camera;
  const Vec3f seen = camera.axes() * Vec3f(person.actor.feet + Vec3f(0, 1.5F, 0) - camera.eye);
  const float half_width = std::atan(std::tan(camera.field_of_view / 2) * aspect);
  const auto entry = figures_.find(person.actor.id);
  if (entry == figures_.end() ||
      std::abs(seen.x()) * std::cos(half_width) - seen.z() * std::sin(half_width) > body_room)
    return {};

  const support::LifePhysique& physique = physique_of(person);
  const support::Physique& body = physique.body;
  entry->second.figure.pose(physique, pose_, dressing::size_of(person));
  Mesh& mesh = seen.norm() < nearest ? picture.shadows : picture.bodies;
  if (dressing::is_lead(person)) {
    const std::size_t first = mesh.size();
    add_rig(mesh, body.rig, pose_.model, pose_.placement);
    if (person.role == support::StreetRole::companion) {
      for (Vertex& vertex : std::span(mesh).subspan(first))
        vertex.colour = support::mix(vertex.colour, {0, 190, 200}, 0.8F);
    }
  } else {
    add_pedestrian(person, seen.norm() < close, mesh);
  }
  dressing::add_prop(mesh, person, entry->second.prop, body, pose_);
  const int top = physique.neck.empty() ? body.roles[ledgework::Role::hips] : physique.neck.back();
  return Vec3f(pose_.placement.point(pose_.model.position(top)) + Vec3f(0, 0.45F, 0));
}

}  // namespace play

#endif
