#pragma once

// Points are relative to the eye, so that a level far from the origin stays steady.

namespace play::shaders {

inline constexpr const char* shared = R"(#version 330 core
uniform mat3 view;       // rows: right, up, ahead
uniform vec2 zoom;
uniform mat3 sun;        // rows: two across the light, and one along it
uniform vec3 sun_centre; // of the shadow map, from the eye, along those rows
uniform float overcast;
const vec3 shadow_reach = vec3(24.0, 24.0, 120.0);

vec3 in_shadow_map(vec3 point) { return (sun * point - sun_centre) / shadow_reach; }
vec3 sky(vec3 direction) {
  vec3 clear = mix(vec3(0.74, 0.82, 0.90), vec3(0.16, 0.36, 0.74), pow(clamp(direction.y, 0.0, 1.0), 0.6));
  return mix(clear, vec3(0.36, 0.39, 0.43), overcast);
}
vec3 encode(vec3 linear) { return pow(linear, vec3(1.0 / 2.2)); }
)";

inline constexpr const char* mesh_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;
uniform mat3 rotation;
uniform vec3 offset; // from the eye to the mesh's origin
uniform bool for_shadow;
out vec3 point, facing, own_point, own_facing;
out vec4 paint;

void main() {
  const float nearest = 0.02;
  point = rotation * position + offset;
  facing = rotation * normal;
  own_point = position;
  own_facing = normal;
  paint = vec4(pow(colour.rgb, vec3(2.2)), colour.a);
  vec3 seen = view * point;
  gl_Position = for_shadow ? vec4(in_shadow_map(point), 1.0) : vec4(seen.xy * zoom, seen.z - 2.0 * nearest, seen.z);
}
)";

inline constexpr const char* mesh_fragment = R"(
in vec3 point, facing, own_point, own_facing;
in vec4 paint;
uniform sampler2DShadow shadow_map;
uniform bool gridded, shadowed;
uniform vec3 fill_light;
uniform float fill_strength;
out vec4 pixel;

float sunlight(vec3 normal) {
  vec3 place = in_shadow_map(point + normal * 0.05);
  float outside = smoothstep(0.85, 1.0, max(abs(place.x), abs(place.y)));
  float texel = 0.6 / float(textureSize(shadow_map, 0).x);
  float lit = 0.0;
  for (int i = 0; i < 4; ++i)
    lit += texture(shadow_map, place * 0.5 + 0.5 + vec3((vec2(i & 1, i >> 1) * 2.0 - 1.0) * texel, -0.0001));
  return mix(lit / 4.0, 1.0, outside);
}

float grid() {
  vec3 size = abs(own_facing);
  vec2 place = size.y >= max(size.x, size.z) ? own_point.xz : size.x > size.z ? own_point.zy : own_point.xy;
  vec2 width = fwidth(place) + 0.012;
  vec2 line = 1.0 - smoothstep(vec2(0.0), width, abs(fract(place + 0.5) - 0.5));
  line *= clamp(0.05 / width, 0.0, 1.0);
  return 1.0 - 0.3 * max(line.x, line.y);
}

void main() {
  float lines = gridded ? grid() : 1.0;
  if (dot(facing, facing) < 1e-8) {
    pixel = vec4(encode(paint.rgb), paint.a);
    return;
  }
  vec3 normal = normalize(facing);
  if (dot(normal, normalize(point)) > (gridded ? 0.0 : 0.4)) normal = -normal;
  float direct = max(-(sun * normal).z, 0.0) * (shadowed ? sunlight(normal) : 1.0) * (1.0 - overcast);
  // The light that is left in a shadow differs on each side, so that corners show indoors.
  vec3 ambient = mix(vec3(0.25, 0.23, 0.22), vec3(0.42, 0.48, 0.60), normal.y * 0.5 + 0.5);
  ambient *= 1.0 + dot(normal, vec3(0.24, 0.0, -0.12));
  ambient += 0.24 * (1.0 - direct) * abs(dot(normal, normalize(point)));
  vec3 to_fill = fill_light - point;
  ambient += fill_strength * max(dot(normal, normalize(to_fill)), 0.0) * 6.0 / (6.0 + dot(to_fill, to_fill));
  vec3 lit = paint.rgb * lines * (ambient + vec3(0.80, 0.72, 0.58) * direct);
  float haze = 1.0 - exp(-length(point) / 400.0);
  pixel = vec4(encode(mix(lit, sky(vec3(0.0)), haze)), paint.a);
}
)";

inline constexpr const char* shadow_fragment = "void main() {}";

inline constexpr const char* sky_vertex = R"(
out vec3 direction;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  direction = vec3(corner / zoom, 1.0) * view;
  gl_Position = vec4(corner, 1.0, 1.0);
}
)";

inline constexpr const char* sky_fragment = R"(
in vec3 direction;
out vec4 pixel;

void main() { pixel = vec4(encode(sky(normalize(direction))), 1.0); }
)";

}  // namespace play::shaders
