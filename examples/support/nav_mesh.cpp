#include "support/nav_mesh.hpp"

#ifdef LEDGEWORK_HAS_RECAST

#include <ledgework/trace/shapes.hpp>

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <bit>

namespace support {
namespace nav_building {

using ledgework::Boundsf;
using ledgework::Error;
using ledgework::Vec3f;
using ledgework::detail::is_finite;

constexpr int tile_cells = 192;
/// A polygon's id has 22 bits for its tile and its place in the tile.
constexpr int id_bits = 22;
constexpr int most_tiles = 4096;

template <class Thing>
using Owned = std::unique_ptr<Thing, void (*)(Thing*)>;

struct Face {
  std::array<Vec3f, 3> corners;
  Boundsf box;
};

void include_in(Boundsf& box, const Boundsf& other) {
  box = {box.lower.cwiseMin(other.lower), box.upper.cwiseMax(other.upper)};
}

/// Without those whose corners are missing or not finite.
std::vector<Face> faces_of(const Level& level) {
  std::vector<Face> faces;
  for (const auto& triangle : level.triangles) {
    const auto is_sound = [&](std::uint32_t i) { return i < level.vertices.size() && is_finite(level.vertices[i]); };
    if (!std::all_of(triangle.begin(), triangle.end(), is_sound)) continue;
    const Vec3f& a = level.vertices[triangle[0]];
    const Vec3f& b = level.vertices[triangle[1]];
    const Vec3f& c = level.vertices[triangle[2]];
    faces.push_back({{a, b, c}, {a.cwiseMin(b).cwiseMin(c), a.cwiseMax(b).cwiseMax(c)}});
  }
  return faces;
}

/// The settings in voxels, and the tiles over a level.
struct Grid {
  NavMeshSettings walker;
  Boundsf box;
  float cell_height = 0;
  int columns = 0;
  int rows = 0;

  [[nodiscard]] int radius() const { return static_cast<int>(std::ceil(walker.radius / walker.cell - 0.01F)); }
  [[nodiscard]] int height() const { return static_cast<int>(std::ceil(walker.height / cell_height - 0.01F)); }
  [[nodiscard]] int climb() const { return static_cast<int>(walker.step_height / cell_height + 0.01F); }
  /// Each tile sees this many cells of its neighbours, so that their edges meet.
  [[nodiscard]] int border() const { return radius() + 3; }
  [[nodiscard]] float margin() const { return static_cast<float>(border()) * walker.cell; }
  [[nodiscard]] float tile_size() const { return tile_cells * walker.cell; }
  [[nodiscard]] int index_along(int axis, float place) const {
    return std::clamp(static_cast<int>((place - box.lower[axis]) / tile_size()), 0, (axis == 0 ? columns : rows) - 1);
  }
};

using Bin = std::vector<const Face*>;

/// By row, then column.
std::vector<Bin> bins_of(const std::vector<Face>& faces, const Grid& grid) {
  std::vector<Bin> bins(static_cast<std::size_t>(grid.columns * grid.rows));
  for (const Face& face : faces) {
    const Boundsf box = face.box.grown(grid.margin());
    for (int row = grid.index_along(2, box.lower.z()); row <= grid.index_along(2, box.upper.z()); ++row) {
      for (int column = grid.index_along(0, box.lower.x()); column <= grid.index_along(0, box.upper.x()); ++column) {
        bins[static_cast<std::size_t>(row * grid.columns + column)].push_back(&face);
      }
    }
  }
  return bins;
}

/// The voxels on which the walker's axis may stand.
bool find_floor(rcContext& context, const Grid& grid, const Bin& faces, int column, int row,
                rcCompactHeightfield& floor) {
  const int side = tile_cells + 2 * grid.border();
  const float width = static_cast<float>(side) * grid.walker.cell;
  const Vec3f lower = grid.box.lower + Vec3f(static_cast<float>(column) * grid.tile_size() - grid.margin(), 0,
                                             static_cast<float>(row) * grid.tile_size() - grid.margin());
  const Vec3f upper(lower.x() + width, grid.box.upper.y(), lower.z() + width);
  const Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
  if (!rcCreateHeightfield(&context, *solid, side, side, lower.data(), upper.data(), grid.walker.cell,
                           grid.cell_height)) {
    return false;
  }
  for (const Face* face : faces) {
    const auto& [a, b, c] = face->corners;
    const Vec3f normal = (b - a).cross(c - a);
    const bool is_walkable = std::abs(normal.y()) > std::cos(grid.walker.max_slope) * normal.norm();
    const unsigned char area = is_walkable ? RC_WALKABLE_AREA : RC_NULL_AREA;
    if (!rcRasterizeTriangle(&context, a.data(), b.data(), c.data(), area, *solid, grid.climb())) return false;
  }
  rcFilterLowHangingWalkableObstacles(&context, grid.climb(), *solid);
  rcFilterLedgeSpans(&context, grid.height(), grid.climb(), *solid);
  rcFilterWalkableLowHeightSpans(&context, grid.height(), *solid);
  return rcBuildCompactHeightfield(&context, grid.height(), grid.climb(), *solid, floor) &&
         rcErodeWalkableArea(&context, grid.radius(), floor);
}

/// Returns the cause of a failure, or null.
const char* add_tile(dtNavMesh& mesh, const Grid& grid, const Bin& faces, int column, int row) {
  constexpr int least_island = 16;
  constexpr int least_region = 400;
  constexpr float edge_error = 1.1F;
  const float cell = grid.walker.cell;
  rcContext context(false);
  const Owned<rcCompactHeightfield> floor(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
  const Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  const Owned<rcPolyMeshDetail> heights(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  if (!find_floor(context, grid, faces, column, row, *floor)) return "Recast could not make its voxels";
  if (floor->spanCount == 0) return nullptr;
  if (!rcBuildDistanceField(&context, *floor) ||
      !rcBuildRegions(&context, *floor, grid.border(), least_island, least_region) ||
      !rcBuildContours(&context, *floor, edge_error, tile_cells / 3, *contours)) {
    return "Recast could not outline the walkable area";
  }
  if (contours->nconts == 0) return nullptr;
  if (!rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons) ||
      !rcBuildPolyMeshDetail(&context, *polygons, *floor, 8 * cell, 2 * grid.cell_height, *heights)) {
    return "Recast could not make polygons";
  }
  if (polygons->npolys == 0) return nullptr;
  if (polygons->npolys > mesh.getParams()->maxPolys) return "it has too many polygons: raise `cell`";
  // Detour's default filter passes only a polygon with some flag.
  std::fill_n(polygons->flags, polygons->npolys, 1);

  dtNavMeshCreateParams tile = {};
  tile.verts = polygons->verts;
  tile.vertCount = polygons->nverts;
  tile.polys = polygons->polys;
  tile.polyFlags = polygons->flags;
  tile.polyAreas = polygons->areas;
  tile.polyCount = polygons->npolys;
  tile.nvp = polygons->nvp;
  tile.detailMeshes = heights->meshes;
  tile.detailVerts = heights->verts;
  tile.detailVertsCount = heights->nverts;
  tile.detailTris = heights->tris;
  tile.detailTriCount = heights->ntris;
  tile.tileX = column;
  tile.tileY = row;
  std::copy_n(polygons->bmin, 3, tile.bmin);
  std::copy_n(polygons->bmax, 3, tile.bmax);
  tile.walkableHeight = grid.walker.height;
  tile.walkableRadius = grid.walker.radius;
  tile.walkableClimb = grid.walker.step_height;
  tile.cs = cell;
  tile.ch = grid.cell_height;
  tile.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&tile, &data, &size)) return "Detour could not pack it";
  if (dtStatusSucceed(mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr))) return nullptr;
  dtFree(data);
  return "Detour could not add it";
}

ledgework::Result<Grid> grid_of(const std::vector<Face>& faces, const NavMeshSettings& walker) {
  const auto refusal = [](const std::string& cause) { return Error{"", "navigation mesh", cause}; };
  if (!is_finite(walker.radius + walker.height + walker.step_height + walker.max_slope + walker.cell) ||
      walker.radius < 0 || walker.step_height < 0 || walker.height <= walker.step_height || walker.max_slope <= 0 ||
      walker.cell <= 0) {
    return refusal("the settings must be finite and positive, with `height` over `step_height`");
  }
  // Recast keeps twice the radius, and the height, in a byte.
  if (walker.radius > 100 * walker.cell || walker.height > 120 * walker.cell) {
    return refusal("the walker is more than 100 cells in radius or 120 in height: raise `cell`");
  }
  if (faces.empty()) return refusal("the level has no triangles");
  Grid grid = {walker, faces[0].box};
  for (const Face& face : faces) include_in(grid.box, face.box);
  grid.box = grid.box.grown(walker.cell);
  const Vec3f size = grid.box.upper - grid.box.lower;
  grid.cell_height = std::max(walker.cell / 2, size.y() / (RC_SPAN_MAX_HEIGHT - 1));
  const float columns = std::ceil(size.x() / grid.tile_size());
  const float rows = std::ceil(size.z() / grid.tile_size());
  if (!is_finite(size) || columns * rows > most_tiles || columns * rows < 1 || grid.cell_height > 2 * walker.cell) {
    return refusal("the level needs more than 4,096 tiles, or is too tall: raise `cell`, or check its units");
  }
  grid.columns = static_cast<int>(columns);
  grid.rows = static_cast<int>(rows);
  return grid;
}

}  // namespace nav_building

ledgework::Result<NavMesh> NavMesh::build(const Level& level, const NavMeshSettings& settings) {
  const std::vector<nav_building::Face> faces = nav_building::faces_of(level);
  const ledgework::Result<nav_building::Grid> grid = nav_building::grid_of(faces, settings);
  if (!grid) return grid.error();
  const std::vector<nav_building::Bin> bins = nav_building::bins_of(faces, *grid);

  dtNavMeshParams layout = {};
  std::copy_n(grid->box.lower.data(), 3, layout.orig);
  layout.tileWidth = layout.tileHeight = grid->tile_size();
  layout.maxTiles = static_cast<int>(std::bit_ceil(bins.size()));
  layout.maxPolys = (1 << nav_building::id_bits) / layout.maxTiles;
  NavMesh result;
  if (dtStatusFailed(result.mesh_->init(&layout)))
    return ledgework::Error{"", "navigation mesh", "Detour could not make its tiles"};
  for (int row = 0; row < grid->rows; ++row) {
    for (int column = 0; column < grid->columns; ++column) {
      const nav_building::Bin& bin = bins[static_cast<std::size_t>(row * grid->columns + column)];
      if (const char* cause = bin.empty() ? nullptr : nav_building::add_tile(*result.mesh_, *grid, bin, column, row)) {
        return ledgework::Error{"", "navigation mesh, tile " + std::to_string(column) + ", " + std::to_string(row),
                                cause};
      }
    }
  }
  if (result.surface().triangles.empty())
    return ledgework::Error{"", "navigation mesh", "the level has nowhere to walk"};
  return result;
}

Level NavMesh::surface() const {
  Level level;
  for (int index = 0; index < detour().getMaxTiles(); ++index) {
    const dtMeshTile& tile = *detour().getTile(index);
    for (int p = 0; tile.header != nullptr && p < tile.header->detailMeshCount; ++p) {
      const dtPoly& polygon = tile.polys[p];
      const dtPolyDetail& part = tile.detailMeshes[p];
      for (unsigned t = part.triBase; t < part.triBase + part.triCount; ++t) {
        const auto first = static_cast<std::uint32_t>(level.vertices.size());
        for (const unsigned corner : std::span(tile.detailTris + 4 * t, 3)) {
          level.vertices.emplace_back(corner < polygon.vertCount
                                          ? tile.verts + 3 * polygon.verts[corner]
                                          : tile.detailVerts + 3 * (part.vertBase + corner - polygon.vertCount));
        }
        level.triangles.push_back({first, first + 1, first + 2});
      }
    }
  }
  return level;
}

}  // namespace support

#endif
