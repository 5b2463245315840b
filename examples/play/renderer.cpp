#include "renderer.hpp"

#include "shaders.hpp"
#include "toolkit.hpp"

#include <cmath>
#include <map>
#include <stdexcept>

// Only OpenGL 1.1 can be linked on every system, so all of these are asked for at run time.
// clang-format off
#define PLAY_GL_FUNCTIONS(F) \
  F(AttachShader) F(BindBuffer) F(BindFramebuffer) F(BindTexture) F(BindVertexArray) F(BlendFunc) F(BufferData) \
  F(Clear) F(CompileShader) F(CreateProgram) F(CreateShader) F(DepthFunc) F(DepthMask) F(Disable) F(DrawArrays) \
  F(DrawBuffer) F(Enable) F(EnableVertexAttribArray) F(FramebufferTexture2D) F(GenBuffers) F(GenFramebuffers) \
  F(GenTextures) F(GenVertexArrays) F(GetProgramInfoLog) F(GetProgramiv) F(GetUniformLocation) F(LinkProgram) \
  F(PixelStorei) F(ReadBuffer) F(ReadPixels) F(ShaderSource) F(TexImage2D) F(TexParameteri) F(Uniform1f) F(Uniform1i) \
  F(Uniform2f) F(Uniform3fv) F(UniformMatrix3fv) F(UseProgram) F(VertexAttribPointer) F(Viewport)
// clang-format on

namespace play {
namespace opengl {

constexpr int shadow_size = 2048;
/// Half the width of the shadow map in metres, as in the shaders.
constexpr float shadow_reach = 24;

void* gl_function(const char* name) {
  void* function = SDL_GL_GetProcAddress(name);
  if (function == nullptr) throw std::runtime_error(std::string("the OpenGL driver lacks ") + name);
  return function;
}

struct Gl {
#define PLAY_GL_LOAD(name) decltype(&gl##name) name = reinterpret_cast<decltype(&gl##name)>(gl_function("gl" #name));
  PLAY_GL_FUNCTIONS(PLAY_GL_LOAD)
#undef PLAY_GL_LOAD
};

struct Buffer {
  GLuint layout = 0;
  GLuint vertices = 0;
};

GLuint make_program(const Gl& gl, const char* vertex, const char* fragment) {
  const GLuint program = gl.CreateProgram();
  const auto attach = [&](GLenum kind, const char* source) {
    const GLuint shader = gl.CreateShader(kind);
    const std::array<const char*, 2> parts = {shaders::shared, source};
    gl.ShaderSource(shader, 2, parts.data(), nullptr);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
  };
  attach(GL_VERTEX_SHADER, vertex);
  attach(GL_FRAGMENT_SHADER, fragment);
  gl.LinkProgram(program);
  GLint linked = 0;
  gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked != 0) return program;
  std::array<char, 1024> log{};
  gl.GetProgramInfoLog(program, static_cast<GLsizei>(log.size()), nullptr, log.data());
  throw std::runtime_error(std::string("the OpenGL driver refused a shader: ") + log.data());
}

Buffer make_buffer(const Gl& gl) {
  static_assert(sizeof(Vertex) == 28);
  Buffer buffer;
  gl.GenVertexArrays(1, &buffer.layout);
  gl.GenBuffers(1, &buffer.vertices);
  gl.BindVertexArray(buffer.layout);
  gl.BindBuffer(GL_ARRAY_BUFFER, buffer.vertices);
  for (GLuint attribute = 0; attribute < 3; ++attribute) {
    const bool colour = attribute == 2;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    const auto* offset = reinterpret_cast<const void*>(attribute * sizeof(Vec3f));
    gl.EnableVertexAttribArray(attribute);
    gl.VertexAttribPointer(attribute, colour ? 4 : 3, colour ? GL_UNSIGNED_BYTE : GL_FLOAT, GL_TRUE, sizeof(Vertex),
                           offset);
  }
  return buffer;
}

}  // namespace opengl

using namespace opengl;

struct Renderer::Parts {
  Gl gl;
  GLuint mesh_program = make_program(gl, shaders::mesh_vertex, shaders::mesh_fragment);
  GLuint shadow_program = make_program(gl, shaders::mesh_vertex, shaders::shadow_fragment);
  GLuint sky_program = make_program(gl, shaders::sky_vertex, shaders::sky_fragment);
  GLuint shadow_map = 0;
  GLuint shadow_target = 0;
  Buffer stream = make_buffer(gl);
  std::map<const Mesh*, Buffer> props;
  GLuint program = 0;
  Vec3f eye = Vec3f(0, 0, 0);

  [[nodiscard]] GLint uniform(const char* name) const { return gl.GetUniformLocation(program, name); }

  void use(GLuint chosen, const Picture& picture, float aspect) {
    const support::Camera& camera = picture.camera;
    program = chosen;
    eye = camera.eye;
    gl.UseProgram(program);
    const Eigen::Matrix3f view = camera.axes();
    const Eigen::Matrix3f sun = support::Camera{Vec3f(0.45F, 0.8F, -0.5F), Vec3f(0, 0, 0)}.axes();
    // In whole texels, or the edges of shadows crawl.
    constexpr float texel = 2 * shadow_reach / shadow_size;
    const Vec3f ahead = view.row(2).transpose();
    Vec3f centre = sun * Vec3f(eye + ahead * (shadow_reach / 2));
    for (int axis = 0; axis < 3; ++axis) centre[axis] = std::round(centre[axis] / texel) * texel;
    centre -= sun * eye;
    const float zoom = 1 / std::tan(camera.field_of_view / 2);
    gl.UniformMatrix3fv(uniform("view"), 1, GL_FALSE, view.data());
    gl.UniformMatrix3fv(uniform("sun"), 1, GL_FALSE, sun.data());
    gl.Uniform3fv(uniform("sun_centre"), 1, centre.data());
    gl.Uniform2f(uniform("zoom"), zoom / aspect, zoom);
    gl.Uniform1f(uniform("overcast"), picture.overcast);
    gl.Uniform1i(uniform("for_shadow"), program == shadow_program ? 1 : 0);
  }

  void upload(const Buffer& buffer, const Mesh& mesh, GLenum usage) const {
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer.vertices);
    gl.BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(mesh.size() * sizeof(Vertex)), mesh.data(), usage);
  }

  void draw_buffer(const Buffer& buffer, std::size_t count, const Affinef& placement, GLenum shape) const {
    const Vec3f offset = placement.translation - eye;
    gl.UniformMatrix3fv(uniform("rotation"), 1, GL_FALSE, placement.linear.data());
    gl.Uniform3fv(uniform("offset"), 1, offset.data());
    gl.BindVertexArray(buffer.layout);
    gl.DrawArrays(shape, 0, static_cast<GLsizei>(count));
  }

  void draw_mesh(const Mesh& mesh, GLenum shape = GL_TRIANGLES) const {
    if (mesh.empty()) return;
    upload(stream, mesh, GL_STREAM_DRAW);
    draw_buffer(stream, mesh.size(), {}, shape);
  }

  void draw_props(const Picture& picture) {
    for (const Prop& prop : picture.props) {
      Buffer& buffer = props[prop.mesh];
      if (buffer.layout == 0) {
        buffer = make_buffer(gl);
        upload(buffer, *prop.mesh, GL_STATIC_DRAW);
      }
      draw_buffer(buffer, prop.mesh->size(), prop.placement, GL_TRIANGLES);
    }
  }
};

Renderer::Renderer() : parts_(std::make_unique<Parts>()) {
  const Gl& gl = parts_->gl;
  gl.GenTextures(1, &parts_->shadow_map);
  gl.BindTexture(GL_TEXTURE_2D, parts_->shadow_map);
  gl.TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, shadow_size, shadow_size, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                nullptr);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  gl.GenFramebuffers(1, &parts_->shadow_target);
  gl.BindFramebuffer(GL_FRAMEBUFFER, parts_->shadow_target);
  gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, parts_->shadow_map, 0);
  gl.DrawBuffer(GL_NONE);
  gl.ReadBuffer(GL_NONE);
  gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
}

Renderer::~Renderer() = default;

void Renderer::draw(const Picture& picture, int width, int height) {
  Parts& parts = *parts_;
  const Gl& gl = parts.gl;
  const float aspect = static_cast<float>(width) / static_cast<float>(std::max(height, 1));
  gl.Enable(GL_DEPTH_TEST);
  gl.DepthFunc(GL_LEQUAL);

  gl.BindFramebuffer(GL_FRAMEBUFFER, parts.shadow_target);
  gl.Viewport(0, 0, shadow_size, shadow_size);
  gl.Clear(GL_DEPTH_BUFFER_BIT);
  parts.use(parts.shadow_program, picture, aspect);
  parts.draw_props(picture);
  parts.draw_mesh(picture.bodies);
  parts.draw_mesh(picture.shadows);

  gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
  gl.Viewport(0, 0, width, height);
  gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  parts.use(parts.sky_program, picture, aspect);
  gl.DrawArrays(GL_TRIANGLES, 0, 3);

  parts.use(parts.mesh_program, picture, aspect);
  gl.BindTexture(GL_TEXTURE_2D, parts.shadow_map);
  const Vec3f fill_light = picture.fill_light - picture.camera.eye;
  gl.Uniform3fv(parts.uniform("fill_light"), 1, fill_light.data());
  gl.Uniform1f(parts.uniform("fill_strength"), picture.fill_strength);
  gl.Uniform1i(parts.uniform("shadowed"), 1);
  gl.Uniform1i(parts.uniform("gridded"), 1);
  parts.draw_props(picture);
  gl.Uniform1i(parts.uniform("gridded"), 0);
  parts.draw_mesh(picture.bodies);
  gl.Uniform1i(parts.uniform("shadowed"), 0);
  parts.draw_mesh(picture.hands);

  gl.Enable(GL_BLEND);
  gl.BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  gl.DepthMask(GL_FALSE);
  parts.draw_mesh(picture.water);
  gl.DepthMask(GL_TRUE);
  gl.Disable(GL_BLEND);
  gl.Disable(GL_DEPTH_TEST);
  parts.draw_mesh(picture.lines, GL_LINES);
}

support::Image Renderer::read(int width, int height) const {
  static_assert(sizeof(Colour) == 3);
  support::Image image(width, height);
  parts_->gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
  parts_->gl.ReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, &image.at(0, 0));
  for (int y = 0; y < height / 2; ++y)
    std::swap_ranges(&image.at(0, y), &image.at(0, y) + width, &image.at(0, height - 1 - y));
  return image;
}

}  // namespace play
